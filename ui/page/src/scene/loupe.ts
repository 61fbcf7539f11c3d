import { fill, html } from "../dom";
import type { Scene } from "../protocol";
import { face } from "./zone";

/** Shows a printed card large while it is under the pointer or has the focus, or after a touch. */
export class Loupe {
  readonly element = html("div", { class: "loupe", "aria-hidden": "true" });
  private scene: Scene | null = null;
  private shown: Element | null = null;

  constructor(private readonly felt: HTMLElement) {
    for (const type of ["pointerover", "focusin"])
      felt.addEventListener(type, (event) => this.enlarge((event.target as Element).closest(".held")));
    felt.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.enlarge(null);
    });
    // A long press reads a card without playing it.
    felt.addEventListener("contextmenu", (event) => {
      if (this.shown) event.preventDefault();
    });
  }

  show(scene: Scene): void {
    this.scene = scene;
    this.enlarge(null);
  }

  private enlarge(held: Element | null): void {
    if (held === this.shown) return;
    const id = held?.getAttribute("data-id");
    const piece = this.scene?.zones.flatMap((zone) => zone.pieces).find((one) => one.id === id);
    const hasMore = piece?.shape === "card" && Boolean(piece.text || piece.badge || piece.cost);
    this.shown = hasMore ? held : null;
    fill(this.element, hasMore && face(piece));
    if (!this.shown) return;
    const [box, room] = [this.shown.getBoundingClientRect(), this.felt.getBoundingClientRect()];
    this.element.dataset.side = box.x + box.width / 2 > room.x + room.width / 2 ? "left" : "right";
  }
}
