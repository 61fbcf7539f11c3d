import { ask } from "./api";
import { button, type Child, fill, html } from "./dom";
import { nameOf, titleOf, uploadButton } from "./files";
import type { Catalogue, FileEntry, Scene, TextFile } from "./protocol";
import { noMarks } from "./scene/picking";
import { picture } from "./scene/table";
import { face } from "./scene/zone";

function thumbnail(scene: Scene): Child {
  if (scene.boards[0]) return picture(scene.boards[0], noMarks);
  const pieces = scene.zones.filter((zone) => !zone.small).flatMap((zone) => zone.pieces);
  const different = [...new Map(pieces.map((piece) => [piece.name, piece])).values()];
  return html("div", { class: "fan" }, different.slice(0, 5).map(face));
}

// Each takes the server some play, so they are asked for one at a time, as they come into sight.
function thumbnailLoader(): IntersectionObserver {
  let queue = Promise.resolve();
  const load = async (frame: Element): Promise<void> => {
    const file = frame.getAttribute("data-file") ?? "";
    const scene = frame.isConnected ? await ask("thumbnail", { file }).catch(() => null) : null;
    if (scene) fill(frame, thumbnail(scene));
  };
  const loader = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      loader.unobserve(target);
      queue = queue.then(() => load(target));
    }
  });
  return loader;
}

function looseTile(game: string): HTMLElement {
  const name = nameOf(game);
  const forget = async (): Promise<void> => {
    if (!confirm(`Forget ${name}, with your edits and matches of it?`)) return;
    await ask("forget", { game });
    tile.remove();
  };
  const link = { href: `#${encodeURIComponent(game)}`, title: game.slice(1) };
  const tile = html(
    "li",
    { class: "loose" },
    html("a", link, html("h3", {}, titleOf(name))),
    button("×", forget, { "aria-label": `Forget ${name}`, title: "Forget it" }),
  );
  return tile;
}

/** The games to pick from. */
export function drawHome(catalogue: Catalogue, onFile: (file: TextFile) => unknown): HTMLElement {
  const loader = thumbnailLoader();
  const tile = ({ id, summary }: FileEntry): HTMLElement => {
    const frame = html("div", { class: "thumbnail", "data-file": id, "aria-hidden": "true" });
    loader.observe(frame);
    const link = { href: `#${encodeURIComponent(id)}`, title: id.slice(id.indexOf("/") + 1) };
    return html(
      "li",
      {},
      html("a", link, frame, html("h3", {}, titleOf(nameOf(id))), html("p", {}, summary)),
    );
  };
  const shelf = (title: string, bundled: boolean): Child => {
    const files = catalogue.files.filter((file) => !file.isMatch && file.id.startsWith("0/") === bundled);
    return files.length > 0 && [html("h2", {}, title), html("ul", { class: "shelf" }, files.map(tile))];
  };
  const search = html("input", { type: "search", placeholder: "Find a game", "aria-label": "Find a game" });
  const page = html(
    "main",
    { class: "home" },
    html(
      "div",
      { class: "buttons" },
      html("h1", {}, "Pick a game"),
      search,
      uploadButton("Open a rule file", onFile),
    ),
    catalogue.loose.length > 0 && [
      html("h2", {}, "Kept in the page"),
      html("ul", { class: "shelf" }, catalogue.loose.map(looseTile)),
    ],
    shelf("Your folders", false),
    shelf("Bundled rulesets", true),
  );
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase().replaceAll("_", " ");
    for (const item of page.querySelectorAll("li"))
      item.hidden = !item.textContent.toLowerCase().includes(wanted);
  });
  return page;
}
