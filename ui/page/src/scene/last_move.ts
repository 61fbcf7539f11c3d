// The last move is found by comparing pictures, so it needs no advice and shows nothing that they do not.
import type { Board, Cell, Snapshot } from "../protocol";

/** The ids of the cells that pieces left, and of those that they reached. */
export interface LastMove {
  from: Set<string>;
  to: Set<string>;
}

export const noMove: LastMove = { from: new Set(), to: new Set() };

const longestTurn = 4;

/** The step before the last player's turn, which may have had several moves. Null if nobody has moved. */
export function stepBeforeLastMove({ log, roles, step }: Snapshot): number | null {
  const moves = log.filter((entry) => entry.step <= step && roles[entry.role ?? -1]?.isChance === false);
  const last = moves.at(-1);
  if (!last) return null;
  const other = moves.filter((entry) => entry.role !== last.role).at(-1);
  const isAlone = roles.filter((role) => !role.isChance).length === 1;
  const earliest = isAlone ? last.step : Math.max((other?.step ?? 0) + 1, last.step - longestTurn + 1);
  return Math.min(earliest, last.step) - 1;
}

function contents(cell: Cell | undefined): Map<string, number> {
  const pieces = cell?.pieces.filter((piece) => piece.shape !== "die" && piece.shape !== "spot") ?? [];
  return new Map(pieces.map((piece) => [piece.id, piece.count]));
}

function hasMore(these: Map<string, number>, those: Map<string, number>): boolean {
  return [...these].some(([id, count]) => count > (those.get(id) ?? 0));
}

export function changesBetween(before: Board[], after: Board[]): LastMove {
  const earlier = new Map(before.flatMap((board) => board.cells).map((cell) => [cell.id, cell]));
  const from = new Set<string>();
  const placed = new Set<string>();
  const replaced = new Set<string>();
  for (const cell of after.flatMap((board) => board.cells)) {
    const [old, now] = [contents(earlier.get(cell.id)), contents(cell)];
    if (hasMore(now, old)) (hasMore(old, now) ? replaced : placed).add(cell.id);
    else if (hasMore(old, now)) from.add(cell.id);
  }
  // Discs that a new one has turned over are not the move itself.
  const isPlacement = from.size === 0 && placed.size > 0;
  return { from, to: isPlacement ? placed : new Set([...placed, ...replaced]) };
}
