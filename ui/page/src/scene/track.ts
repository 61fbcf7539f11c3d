// Two facing rows of tall cells, on which pieces pile up from the outer edge.
import { type Child, svg } from "../dom";
import type { Board, Cell } from "../protocol";
import { describe, frame } from "./board";
import { paint } from "./colours";
import { movable } from "./motion";
import { clickable, type Marks } from "./picking";
import { drawPiece } from "./piece";

const tall = 450;
const border = 42;

interface Place {
  cell: Cell;
  x: number;
  /** Of its outer edge, or its centre if it lies between the rows. */
  y: number;
  /** 1 if it reaches down from there, -1 if up, and 0 between the rows. */
  way: number;
}

function ground({ cell, x, y, way }: Place, height: number): Child {
  if (way === 0) return null;
  const half = height / 2 + 1;
  const top = way > 0 ? y : y - half;
  if (cell.shape === "ridge")
    return svg("rect", { x: x - 50, y: top, width: 100, height: half, class: "ridge" });
  if (cell.shape === "tray") {
    return [
      svg("rect", { x: x - 50, y: top, width: 100 + border, height: half, class: "ridge" }),
      svg("rect", { x: x - 28, y: way > 0 ? y : y - tall, width: 96, height: tall, rx: 8, class: "tray" }),
    ];
  }
  const isDark = (Math.abs(cell.x) + (way > 0 ? 1 : 0)) % 2 === 0;
  const fill = paint(cell.colour, isDark ? "#a8402f" : "#e8d6ab");
  return [
    svg("path", { d: `M${x - 48} ${y}l48 ${way * (tall - 20)}l48 ${-way * (tall - 20)}z`, fill }),
    svg("text", { x, y: y - (way * border) / 2, class: "writing heading" }, cell.label),
  ];
}

function pile({ cell, x, y, way }: Place, marks: Marks): Child {
  const mostShown = 30;
  const all = cell.pieces.flatMap((piece) =>
    Array.from({ length: Math.min(piece.count, mostShown) }, () => piece),
  );
  const total = cell.pieces.reduce((sum, piece) => sum + piece.count, 0);
  const isTray = cell.shape === "tray";
  const step = isTray
    ? Math.min(29, tall / all.length)
    : Math.min(88, (tall - 98) / Math.max(1, all.length - 1));
  const at = (index: number, ...children: Child[]): SVGElement => {
    const depth = isTray ? (index + 0.5) * step : 46 + index * step;
    return svg("g", { transform: `translate(${x} ${y + way * depth})` }, children);
  };
  const drawn = all.map((piece, index) => {
    const label = index === all.length - 1 && total > 5 ? String(total) : piece.label;
    const edgeOn = { x: -22, y: -12, width: 84, height: 25, rx: 7, class: "solid", fill: paint(piece.colour) };
    const picture = isTray
      ? svg("rect", edgeOn)
      : [
          drawPiece({ ...piece, label, count: 1 }, 1.08),
          piece.shape === "disc" && !label && svg("circle", { r: 27, class: "groove" }),
        ];
    return at(index, svg("g", { class: "piece", ...movable(`${piece.id} ${index}`, cell.id, piece) }, picture));
  });
  if (isTray || way === 0) return drawn;
  const { from, to } = marks.lastMove;
  return [
    from.has(cell.id) && total < 5 && at(total, svg("circle", { r: 38, class: "trace" })),
    drawn,
    to.has(cell.id) && at(all.length - 1, svg("circle", { r: 46, class: "frame last-move" })),
  ];
}

function target({ cell, x, y, way }: Place, marks: Marks): SVGElement {
  const height = way === 0 ? 100 : tall;
  const top = way === 0 ? y - 50 : way > 0 ? y : y - tall;
  const left = x - 48 + (cell.shape === "tray" ? 20 : 0);
  const isOffered = marks.picking.targets.has(cell.id);
  return svg(
    "g",
    { class: "spot-to-click", ...clickable(cell.id, describe(cell), marks) },
    svg("title", {}, describe(cell)),
    svg("rect", { x: left, y: top, width: 96, height, rx: 14, class: "halo" }),
    isOffered && svg("circle", { cx: left + 48, cy: y + way * (tall + 8), r: 11, class: "dot" }),
  );
}

export function drawTrack(board: Board, marks: Marks): SVGElement {
  const xs = board.cells.map((cell) => cell.x);
  const ys = board.cells.map((cell) => cell.y);
  const [left, right, low, high] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const height = 2 * tall + 30 + 100 * Math.max(high - low - 1, 0.5);
  const places = board.cells.map((cell): Place => {
    const x = 100 * (cell.x - left) + 50;
    if (cell.y === low) return { cell, x, y: height, way: -1 };
    if (cell.y === high) return { cell, x, y: 0, way: 1 };
    return { cell, x, y: tall + 15 + 100 * (high - cell.y - 0.5), way: 0 };
  });
  const width = 100 * (right - left + 1);
  const box = { x: -border, y: -border, width: width + 2 * border, height: height + 2 * border };
  const piles = places.map((place) => pile(place, marks));
  return frame(
    board,
    box,
    svg("rect", { ...box, rx: 20, class: "case" }),
    svg("rect", { width, height, fill: paint(board.colour, "#4b3a2c") }),
    places.map((place) => ground(place, height)),
    svg("g", { class: "pieces" }, piles),
    places.map((place) => target(place, marks)),
  );
}
