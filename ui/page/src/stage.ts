import { MoveBar } from "./bar";
import { attempt, button, fill, html } from "./dom";
import type { Match } from "./match";
import type { Move, Snapshot } from "./protocol";
import { type Focusable, makeTabStop, nearest, neighbour, type Position, positionOf } from "./scene/focus";
import { Loupe } from "./scene/loupe";
import { Motion } from "./scene/motion";
import { patch } from "./scene/patch";
import { Picking } from "./scene/picking";
import { drawPiece } from "./scene/piece";
import { drawTable } from "./scene/table";
import { Zoom } from "./scene/zoom";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The table, on which moves are picked, and the bar beneath it. */
export class Stage {
  private readonly felt = html("div", { class: "felt" });
  private readonly zoom = new Zoom(this.felt);
  private readonly loupe = new Loupe(this.felt);
  private readonly bar: MoveBar;
  readonly element: HTMLElement;

  private match: Match | null = null;
  private shown: Snapshot | null = null;
  private viewpoint = "";
  private picking = new Picking([]);
  // Where the keyboard was last used on the stage, so that the focus can return there.
  private keyed: Position | null = null;

  constructor(playAgain: () => unknown) {
    this.bar = new MoveBar({
      play: (move) => this.play(move),
      preview: (move) => this.preview(move),
      cancel: () => this.cancel(),
      playAgain,
    });
    const top = html("div", { class: "table-top" }, this.felt, this.zoom.controls, this.loupe.element);
    this.element = html("div", { class: "stage" }, top, this.bar.element);
    // The second half of a double click would fall on whatever the first had put there.
    const dropRepeat = (event: MouseEvent): void => {
      if (event.detail > 1 && !this.zoom.controls.contains(event.target as Node)) event.stopPropagation();
    };
    this.element.addEventListener("click", dropRepeat, { capture: true });
    this.felt.addEventListener("click", (event) => this.pick(event.target as Element));
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener("pointerdown", () => (this.keyed = null));
  }

  say(text: string): void {
    this.bar.say(text);
  }

  show(match: Match): void {
    const before = this.shown;
    const isNew = match.now !== before;
    const isSameView = match.viewpoint === this.viewpoint;
    const hasTurned = before?.scene.boards[0]?.cells[0]?.y !== match.now.scene.boards[0]?.cells[0]?.y;
    const isFlipped = hasTurned && before?.viewer !== match.now.viewer;
    const keepsZoom = match === this.match && !isFlipped;
    this.match = match;
    this.shown = match.now;
    this.viewpoint = match.viewpoint;
    if (isNew) this.picking = new Picking(match.moves);
    // Nothing that one viewer saw may linger for the next.
    const moves = isNew && isSameView && !match.isFleeting && !stillness.matches;
    this.draw(match, { keepsZoom, isSameView, moves })?.play(isFlipped);
  }

  /** For a key that was pressed anywhere on the page. Returns whether it is one of the stage's. */
  press(event: KeyboardEvent): boolean {
    if (event.key === "/") this.bar.focusTyping();
    else if (event.key === "Escape" && this.picking.picked.length > 0) this.cancel();
    else if (event.target !== document.body) return this.zoom.press(event.key);
    else if (event.key === " ") this.onSpace(event);
    else if (event.key.startsWith("Arrow")) return this.takeFocus();
    else return this.zoom.press(event.key);
    return true;
  }

  // Makes the move that the bar offers for Space, and returns whether there is one.
  private onSpace(event: KeyboardEvent): boolean {
    const move = this.picking.onlyLooseMove;
    if (move && !event.repeat) this.play(move);
    return move !== undefined;
  }

  private get targets(): Focusable[] {
    return [...this.felt.querySelectorAll<Focusable>("[data-target]")];
  }

  private takeFocus(): boolean {
    const first =
      this.element.querySelector<Focusable>(".menu button") ??
      this.element.querySelector<Focusable>('.curtain button, [data-target][tabindex="0"], .choices button');
    first?.focus({ preventScroll: true });
    return first !== null;
  }

  private draw(match: Match, { keepsZoom = true, isSameView = true, moves = false } = {}): Motion | null {
    const { now, lastMove } = match;
    const { picking } = this;
    const wanted = match.hint ?? match.suggestion;
    const advised =
      picking.candidates.find(({ move }) => move === wanted?.move) ?? match.suggestion ?? undefined;
    const focused = document.activeElement;
    const hadFocus = focused === document.body || this.element.contains(focused);
    const returns = this.keyed && hadFocus && !(focused instanceof HTMLInputElement);
    const note = now.scene.note && html("p", { class: "scene-note" }, now.scene.note);
    const table = this.curtain(match) ?? drawTable(now, { picking, advised, lastMove });
    const motion = moves ? new Motion(this.felt, table) : null;
    if (note) table.append(note);
    // Or it might be patched into a piece, and vanish with it.
    for (const ghost of this.felt.querySelectorAll(".ghost")) ghost.remove();
    const old = isSameView && !now.curtain ? this.felt.firstElementChild : null;
    if (old) patch(old, table);
    else fill(this.felt, table);
    this.bar.show(match, picking, advised);
    this.loupe.show(now.scene);
    this.zoom.attach(keepsZoom);
    const interest = this.felt.querySelector("[data-mark]") ?? this.felt.querySelector(".last-move");
    this.zoom.bringIntoSight(interest);
    this.element.dataset.state = now.over ? "over" : match.moves.length > 0 ? "to-move" : "waiting";
    this.element.dataset.step = String(now.step);
    this.element.dataset.match = match.id;

    const targets = this.targets;
    makeTabStop(targets, this.keyed ? nearest(targets, this.keyed) : targets[0]);
    if (returns) this.takeFocus();
    return motion;
  }

  // People who share a screen must not see each other's cards.
  private curtain(match: Match): HTMLElement | null {
    const { now } = match;
    const next = now.nextViewer;
    if (!now.curtain) return null;
    if (next === null) return html("div", { class: "curtain" }, html("p", {}, "Nobody has a choice yet."));
    const name = now.roles[next]?.name ?? "";
    const show = button(`Show ${name}'s view`, () => match.lookAs(next), { class: "primary" });
    return html("div", { class: "curtain" }, html("p", {}, `Hand over to ${name}.`), show);
  }

  private preview({ preview }: Move): void {
    const place = this.felt.querySelector('[data-mark="picked"] .preview');
    if (place && preview) fill(place, drawPiece(preview));
  }

  private play(move: Move): void {
    const { match } = this;
    if (!match?.moves.includes(move)) return;
    this.element.dataset.state = "waiting";
    attempt(() => match.play(move));
  }

  private cancel(): void {
    if (!this.match) return;
    this.picking = new Picking(this.match.moves);
    this.draw(this.match);
  }

  private pick(clicked: Element): void {
    if (!this.match || clicked.closest("button") || this.match.moves.length === 0) return;
    const thing = clicked.closest("[data-target]") ?? clicked.closest("[data-id]");
    const next = this.picking.after(thing?.getAttribute("data-id") ?? "");
    if (next.settled) {
      this.play(next.settled);
    } else if (next.picked.length + this.picking.picked.length > 0) {
      this.picking = next;
      this.draw(this.match);
    }
  }

  private onKey(event: KeyboardEvent): void {
    const from = event.target as Element;
    if (from instanceof HTMLInputElement) return;
    // A key that is held down would go on to make the next move too.
    const isHeld = event.repeat && (event.key === "Enter" || event.key === " ");
    if (isHeld || (event.key === " " && this.onSpace(event))) {
      event.preventDefault();
      return;
    }
    const isTarget = from.hasAttribute("data-target");
    if (isTarget || !this.keyed) this.keyed = positionOf(from);
    const peers = isTarget ? this.targets : [...(from.parentElement?.querySelectorAll("button") ?? [])];
    const next = neighbour(peers, from, event.key);
    if (next && isTarget) makeTabStop(peers, next);
    if (next) next.focus();
    else if (event.key === "Escape") this.cancel();
    else if (isTarget && (event.key === "Enter" || event.key === " ") && !event.ctrlKey) this.pick(from);
    else return;
    event.preventDefault();
  }
}
