import { button, type Child, classes, fill, html } from "./dom";
import type { Match } from "./match";
import type { Move } from "./protocol";
import type { Picking } from "./scene/picking";
import { face } from "./scene/zone";
import { statusOf } from "./status";

const mostButtons = 150;
const mostInARow = 6;

interface BarActions {
  play: (move: Move) => void;
  /** The pointer or the focus has come to its button. */
  preview: (move: Move) => void;
  cancel: () => void;
  playAgain: () => unknown;
}

// A move of its own kind, such as a call among sixty bids, comes first.
function rarestFirst(moves: Move[]): Move[] {
  const kindOf = ({ move }: Move): string => /[^()\s]+/.exec(move)?.[0] ?? "";
  const counts = new Map<string, number>();
  for (const move of moves) counts.set(kindOf(move), (counts.get(kindOf(move)) ?? 0) + 1);
  const isCommon = (move: Move): number => Number((counts.get(kindOf(move)) ?? 0) > mostInARow);
  return [...moves].sort((a, b) => isCommon(a) - isCommon(b));
}

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s(),_]+/g, " ")
    .trim();
}

/** Says how the match stands, and offers the moves that need a button. It never covers the table. */
export class MoveBar {
  private readonly status = html("div", { class: "status", role: "status" });
  private readonly choices = html("div", { class: "choices" });
  private readonly known = html("datalist", { id: "legal-moves" });
  private readonly typed = html("input", {
    list: "legal-moves",
    placeholder: "Type a move",
    "aria-label": "Type a move",
    autocomplete: "off",
    spellcheck: "false",
  });
  readonly element = html("div", { class: "prompt" }, this.status, this.choices, this.typed, this.known);
  private moves: Move[] = [];

  constructor(private readonly actions: BarActions) {
    this.typed.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.typed.blur();
      if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) this.playTyped();
    });
  }

  say(text: string): void {
    fill(this.status, html("p", {}, text));
  }

  focusTyping(): void {
    this.typed.focus();
  }

  show(match: Match, picking: Picking, advised: Move | undefined): void {
    const { now, moves } = match;
    if (now.curtain) this.typed.value = "";
    if (moves !== this.moves) {
      const options = moves.slice(0, 2000).map((move) => html("option", { value: move.label }));
      fill(this.known, options);
    }
    this.moves = moves;
    this.typed.readOnly = moves.length === 0;
    const more = picking.complete.length - mostButtons;
    fill(
      this.choices,
      this.offers(picking, advised),
      more > 0 && html("span", { class: "quiet" }, `and ${more} more, which you can type`),
      picking.picked.length > 0 && button("Cancel", this.actions.cancel, { title: "Esc" }),
      now.keepsSecrets && (now.over || now.fault !== "") && button("Reveal all", () => match.reveal()),
      now.over && button("Play again", this.actions.playAgain, { class: "primary", title: "F2" }),
    );
    const isCrowded = picking.complete.length > mostInARow;
    this.element.className = classes("prompt", isCrowded && "crowded", more > 0 && "needs-typing");
    fill(this.status, statusOf(match, picking));
  }

  private offers(picking: Picking, advised: Move | undefined): Child {
    const offer = (move: Move): HTMLElement => {
      const preview = (): void => this.actions.preview(move);
      const attributes = {
        class: "move",
        title: move.description || move.label,
        "aria-label": move.label,
        "data-advised": move === advised,
        "data-space": move === picking.onlyLooseMove,
        pointerenter: preview,
        focus: preview,
      };
      const label = move.preview && picking.picked.length > 0 ? face(move.preview) : move.label;
      return button(label, () => this.actions.play(move), attributes);
    };
    const { moves, complete, picked } = picking;
    if (complete.length === 0) return null;
    const buttons = rarestFirst(complete).slice(0, mostButtons).map(offer);
    if (picked.length > 0) return html("div", { class: "menu", role: "group" }, buttons);
    // A choice such as to attack or not reads best with all of its moves side by side.
    const onTable = moves.length <= 3 ? moves.filter((move) => !complete.includes(move)) : [];
    return [onTable.map(offer), buttons];
  }

  private playTyped(): void {
    const { moves } = this;
    const wanted = plain(this.typed.value);
    if (!wanted || moves.length === 0) return;
    const exact = moves.filter((move) => [move.move, move.label].map(plain).includes(wanted));
    const found = exact.length > 0 ? exact : moves.filter((move) => plain(move.label).includes(wanted));
    if (found.length === 1 && found[0]) {
      this.typed.value = "";
      this.actions.play(found[0]);
    } else if (found.length > 1) {
      this.say(`${found.length} moves fit that.`);
    } else {
      this.say("No legal move fits that. The Rules tab says why.");
    }
  }
}
