import type { Move, Piece } from "../protocol";
import { type LastMove, noMove } from "./last_move";

/** The clicks made so far towards a move. */
export class Picking {
  constructor(
    readonly moves: Move[],
    readonly picked: string[] = [],
  ) {
    this.candidates = moves.filter((move) => picked.every((id, index) => move.clicks[index]?.includes(id)));
    this.complete = this.candidates.filter((move) => move.clicks.length === picked.length);
    for (const move of this.candidates) {
      for (const id of move.clicks[picked.length] ?? []) {
        const moves = this.targets.get(id) ?? [];
        moves.push(move);
        this.targets.set(id, moves);
      }
    }
  }

  readonly candidates: Move[];
  /** Those that need no more clicks. Before any click, they are the moves that are not on the scene. */
  readonly complete: Move[];
  /** What may be clicked next, and towards which moves. */
  readonly targets = new Map<string, Move[]>();

  /** The move that the clicks settle, if they do. */
  get settled(): Move | undefined {
    return this.picked.length > 0 && this.candidates.length === 1 ? this.complete[0] : undefined;
  }

  /** The move that is not on the table, such as a pass, if there is just one and nothing is picked. */
  get onlyLooseMove(): Move | undefined {
    return this.picked.length === 0 && this.complete.length === 1 ? this.complete[0] : undefined;
  }

  /** A click on anything but a target starts afresh, from there if a move does. */
  after(id: string): Picking {
    if (this.targets.has(id)) return new Picking(this.moves, [...this.picked, id]);
    const afresh = new Picking(this.moves);
    return afresh.targets.has(id) && !this.picked.includes(id) ? afresh.after(id) : afresh;
  }
}

/** What stands out on a scene, by id. */
export interface Marks {
  picking: Picking;
  /** The hint's move. */
  advised?: Move;
  lastMove: LastMove;
}

export const noMarks: Marks = { picking: new Picking([]), lastMove: noMove };

function isAdvised(id: string, marks: Marks): boolean {
  return marks.advised?.clicks.some((click) => click.includes(id)) ?? false;
}

/** What a click there would lead to putting down. */
export function previewAt(id: string, marks: Marks): Piece | null {
  const { targets, picked, complete } = marks.picking;
  const moves = picked.at(-1) === id ? complete : targets.get(id);
  return (isAdvised(id, marks) ? marks.advised : moves?.[0])?.preview ?? null;
}

/** The attributes of something that a move may be made by clicking. The stage listens for all of them. */
export function clickable(id: string, name: string, marks: Marks): Record<string, string | undefined> {
  const { targets, picked } = marks.picking;
  const mark = picked.includes(id) ? "picked" : isAdvised(id, marks) ? "hinted" : undefined;
  const always = { "data-id": id, "data-mark": mark };
  if (!targets.has(id)) return always;
  return {
    ...always,
    "data-target": picked.length > 0 ? "later" : "first",
    role: "button",
    tabindex: "-1",
    "aria-label": name,
  };
}
