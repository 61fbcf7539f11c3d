import { attempt, button, type Child, fill, html } from "./dom";
import type { Match } from "./match";
import type { Move, Snapshot } from "./protocol";
import { type Focusable, makeTabStop, nearest, neighbour, type Position, positionOf } from "./scene/focus";
import { Picking } from "./scene/picking";
import { drawTable } from "./scene/table";
import { face } from "./scene/zone";
import { statusOf } from "./status";

const mostButtons = 150;

/** The table, and the bar beneath it that offers the moves. */
export class Stage {
  private readonly felt = html("div", { class: "felt" });
  private readonly status = html("p", { class: "status", role: "status" });
  private readonly choices = html("div", { class: "choices" });
  private readonly known = html("datalist", { id: "legal-moves" });
  readonly typed = html("input", {
    list: "legal-moves",
    placeholder: "Type a move",
    "aria-label": "Type a move",
    autocomplete: "off",
    spellcheck: "false",
  });
  readonly element = html(
    "div",
    { class: "stage" },
    this.felt,
    html("div", { class: "prompt" }, this.status, this.choices, this.typed, this.known),
  );

  private match: Match | null = null;
  private shown: Snapshot | null = null;
  private picking = new Picking([]);
  // Where the keyboard was last used on the stage, so that the focus can return there.
  private keyed: Position | null = null;

  constructor() {
    // The second half of a double click would fall on whatever the first had put there.
    const dropRepeat = (event: MouseEvent): void => {
      if (event.detail > 1) event.stopPropagation();
    };
    this.element.addEventListener("click", dropRepeat, { capture: true });
    this.felt.addEventListener("click", (event) => this.pick(event.target as Element));
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    document.addEventListener("pointerdown", () => (this.keyed = null));
  }

  say(text: string): void {
    fill(this.status, text);
  }

  show(match: Match): void {
    const isNew = match.now !== this.shown;
    if (match.now.curtain) this.typed.value = "";
    this.match = match;
    this.shown = match.now;
    if (isNew) this.picking = new Picking(match.moves);
    fill(
      this.known,
      match.moves.slice(0, 2000).map((move) => html("option", { value: move.label })),
    );
    this.typed.readOnly = match.moves.length === 0;
    this.draw(match, isNew);
  }

  /** Makes the move that the bar offers for Space, and returns whether there is one. */
  onSpace(event: KeyboardEvent): boolean {
    const move = this.spaceMove;
    if (move && !event.repeat) this.play(move);
    return move !== undefined;
  }

  // The move that is not on the table, such as a pass, if there is just one.
  private get spaceMove(): Move | undefined {
    const [move, other] = this.picking.picked.length === 0 ? this.picking.complete : [];
    return other ? undefined : move;
  }

  private get targets(): Focusable[] {
    return [...this.felt.querySelectorAll<Focusable>("[data-target]")];
  }

  private draw(match: Match, isNew: boolean): void {
    const { now } = match;
    const { picking } = this;
    const wanted = match.hint ?? match.suggestion;
    const advised =
      picking.candidates.find(({ move }) => move === wanted?.move) ?? match.suggestion ?? undefined;
    const marks = {
      picking,
      advised,
      arrived: isNew ? match.arrived : new Set<string>(),
      recent: match.recent,
    };
    const hadFocus = document.activeElement === document.body || this.felt.contains(document.activeElement);
    const returns = this.keyed && (hadFocus || this.choices.contains(document.activeElement));
    const offer = (move: Move): HTMLElement => this.offer(move, move === advised);
    const isMenu = picking.picked.length > 0 && picking.complete.length > 0;
    const menu = isMenu && html("div", { class: "menu", role: "group" }, picking.complete.map(offer));
    const note = now.scene.note && html("p", { class: "scene-note" }, now.scene.note);
    fill(this.felt, this.curtain(match) ?? drawTable(now, marks), note, menu);
    if (menu) this.placeMenu(menu);

    const loose = picking.picked.length === 0 ? picking.complete : [];
    const more = loose.length - mostButtons;
    fill(
      this.choices,
      // A choice such as to attack or not reads best with all of its moves side by side.
      loose.length > 0 &&
        picking.moves.length <= 3 &&
        picking.moves.filter((move) => !loose.includes(move)).map(offer),
      loose.slice(0, mostButtons).map(offer),
      this.spaceMove && html("kbd", {}, "Space"),
      more > 0 && html("span", { class: "quiet" }, `and ${more} more, which you can type`),
      picking.picked.length > 0 && button("Cancel", () => this.restart(), { title: "Esc" }),
      now.keepsSecrets && (now.over || now.fault !== "") && button("Reveal all", () => match.reveal()),
    );
    fill(this.status, statusOf(match, picking));
    this.element.dataset.state = now.over ? "over" : match.moves.length > 0 ? "to-move" : "waiting";
    this.element.dataset.step = String(now.step);
    this.element.dataset.match = match.id;

    const targets = this.targets;
    const stop = this.keyed ? nearest(targets, this.keyed) : targets[0];
    makeTabStop(targets, stop);
    const first = (menu || this.felt).querySelector("button") ?? stop ?? this.choices.querySelector("button");
    if (returns) first?.focus({ preventScroll: true });
  }

  // People who share a screen must not see each other's cards.
  private curtain(match: Match): Child {
    const { now } = match;
    const next = now.nextViewer;
    if (!now.curtain) return null;
    if (next === null) return html("div", { class: "curtain" }, html("p", {}, "Nobody has a choice yet."));
    const name = now.roles[next]?.name ?? "";
    const show = button(`Show ${name}'s view`, () => match.lookAs(next), { class: "primary" });
    return html("div", { class: "curtain" }, html("p", {}, `Hand over to ${name}.`), show);
  }

  private offer(move: Move, isAdvised: boolean): HTMLElement {
    const attributes = {
      class: "move",
      title: move.description || move.label,
      "aria-label": move.label,
      "data-advised": isAdvised,
    };
    return button(move.preview ? face(move.preview) : move.label, () => this.play(move), attributes);
  }

  private placeMenu(menu: HTMLElement): void {
    const anchor = this.felt.querySelector(`[data-id="${CSS.escape(this.picking.picked.at(-1) ?? "")}"]`);
    const [room, near] = [this.felt.getBoundingClientRect(), (anchor ?? this.felt).getBoundingClientRect()];
    const within = (value: number, highest: number): string =>
      `${Math.max(6, Math.min(value, highest - 6))}px`;
    const above = near.top - room.top - menu.offsetHeight - 8;
    menu.style.left = within(
      near.left - room.left + (near.width - menu.offsetWidth) / 2,
      room.width - menu.offsetWidth,
    );
    menu.style.top = within(above > 0 ? above : near.bottom - room.top + 8, room.height - menu.offsetHeight);
  }

  private play(move: Move): void {
    const { match } = this;
    if (!match?.moves.includes(move)) return;
    this.element.dataset.state = "waiting";
    attempt(() => match.play(move));
  }

  private restart(): void {
    if (!this.match) return;
    this.picking = new Picking(this.match.moves);
    this.draw(this.match, false);
  }

  private pick(clicked: Element): void {
    if (!this.match || clicked.closest("button") || this.match.moves.length === 0) return;
    const thing = clicked.closest("[data-target]") ?? clicked.closest("[data-id]");
    const next = this.picking.after(thing?.getAttribute("data-id") ?? "");
    if (next.settled) {
      this.play(next.settled);
    } else if (next.picked.length + this.picking.picked.length > 0) {
      this.picking = next;
      this.draw(this.match, false);
    }
  }

  private playTyped(): void {
    const plain = (text: string): string =>
      text
        .toLowerCase()
        .replace(/[\s(),_]+/g, " ")
        .trim();
    const wanted = plain(this.typed.value);
    const moves = this.match?.moves ?? [];
    const exact = moves.filter((move) => [move.move, move.label].map(plain).includes(wanted));
    const found = exact.length > 0 ? exact : moves.filter((move) => plain(move.label).includes(wanted));
    if (!wanted || moves.length === 0) return;
    if (found.length === 1 && found[0]) {
      this.typed.value = "";
      this.play(found[0]);
    } else {
      this.say(
        found.length > 1
          ? `${found.length} moves fit that.`
          : "No legal move fits that. The Rules tab says why.",
      );
    }
  }

  private onKey(event: KeyboardEvent): void {
    const from = event.target as Element;
    if (from === this.typed) {
      if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) this.playTyped();
      return;
    }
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
    else if (event.key === "Escape") this.restart();
    else if (isTarget && (event.key === "Enter" || event.key === " ") && !event.ctrlKey) this.pick(from);
    else return;
    event.preventDefault();
  }
}
