import { ask } from "./api";
import { type Child, fill, html } from "./dom";
import type { Scene } from "./protocol";
import { noMarks } from "./scene/picking";
import { picture } from "./scene/table";
import { face } from "./scene/zone";

function thumbnail(scene: Scene): Child {
  if (scene.boards[0]) return picture(scene.boards[0], noMarks);
  const pieces = scene.zones.filter((zone) => !zone.small).flatMap((zone) => zone.pieces);
  const different = [...new Map(pieces.map((piece) => [piece.name, piece])).values()];
  return different.length > 0 && html("div", { class: "fan" }, different.slice(0, 5).map(face));
}

/** The scenes of the bundled files, which do not change. */
const known = new Map<string, Scene>();
let queue = Promise.resolve();

async function load(frame: Element): Promise<void> {
  const file = frame.getAttribute("data-file") ?? "";
  const scene = frame.isConnected ? await ask("thumbnail", { file }).catch(() => null) : null;
  if (scene && file.startsWith("0/")) known.set(file, scene);
  if (scene) fill(frame, thumbnail(scene));
}

// Each takes the server some play, so they are asked for one at a time, as they come into sight. A
// dialog's few do not wait for those behind it.
const loader = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    loader.unobserve(target);
    const scene = known.get(target.getAttribute("data-file") ?? "");
    if (scene) fill(target, thumbnail(scene));
    else if (target.closest("dialog")) void load(target);
    else queue = queue.then(() => load(target));
  }
});

/** A picture of the game in that file. */
export function thumbnailOf(file: string): HTMLElement {
  const frame = html("div", { class: "thumbnail", "data-file": file, "aria-hidden": "true" });
  loader.observe(frame);
  return frame;
}

/** Lets go of the frames of a page that is gone. */
export function forgetFrames(): void {
  loader.disconnect();
}
