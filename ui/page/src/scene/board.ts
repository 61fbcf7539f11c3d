import { type Child, classes, svg } from "../dom";
import type { Board, Cell, Piece } from "../protocol";
import { paint } from "./colours";
import {
  type Box,
  boxAround,
  centreOf,
  lineAlong,
  mosaic,
  pathThrough,
  regularPolygon,
  rimsOf,
} from "./geometry";
import { clickable, type Marks, previewAt } from "./picking";
import { drawPiece, sizeOn } from "./piece";

const square = "M-50-50h100v100h-100z";
const circle = (r: number): string => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

export function describe(cell: Cell): string {
  const pieces = cell.pieces.map((piece) => (piece.count > 1 ? `${piece.count} ${piece.name}` : piece.name));
  return [cell.name, ...pieces].join(", ");
}

export function frame(board: Board, box: Box, ...layers: Child[]): SVGElement {
  const viewBox = `${box.x} ${box.y} ${box.width} ${box.height}`;
  const style = `--wood:${paint(board.colour, "#e3c08a")};--across:${box.width};--down:${box.height}`;
  const look = classes("board", board.kind, board.colour !== "" && "painted");
  return svg(
    "svg",
    { viewBox, style, class: look, role: "group", "aria-label": board.title || "board" },
    layers,
  );
}

function at(cell: Cell, attributes: Record<string, string | undefined>, ...children: Child[]): SVGElement {
  return svg("g", { transform: `translate(${centreOf(cell).join(" ")})`, ...attributes }, children);
}

function outlinesOf(board: Board): string[] {
  if (board.kind === "mosaic")
    return mosaic(board, rimsOf(board)).map((corners) => pathThrough(corners) + "z");
  const hexagon = pathThrough(regularPolygon(6, 100 / Math.sqrt(3))) + "z";
  return board.cells.map(() =>
    board.kind === "hexes" ? hexagon : board.kind === "graph" ? circle(36) : square,
  );
}

function ground(cell: Cell, outline: string): SVGElement {
  const isDark = cell.shape === "chequered" && (cell.x + cell.y) % 2 === 0;
  return at(
    cell,
    {},
    svg("path", { d: outline, class: classes("cell", cell.shape, isDark && "dark") }),
    cell.shape === "hole" && svg("circle", { r: 41, class: "hollow" }),
    cell.colour && svg("path", { d: outline, class: "tint", fill: paint(cell.colour) }),
    cell.label && svg("text", { class: "writing cell-label" }, cell.label),
  );
}

function pieces(board: Board, cell: Cell, marks: Marks, isWanted: (piece: Piece) => boolean): Child {
  const drawn = cell.pieces.map((piece, index) => {
    // Discs that would hide one another are drawn ever smaller.
    const beneath = cell.pieces.slice(0, index).filter((one) => one.shape === "disc" && !one.dx && !one.dy);
    const size =
      sizeOn(board.kind === "tiles", piece) * (board.kind === "graph" ? 0.8 : 1) * 0.7 ** beneath.length;
    const isMarked = marks.recent.has(piece.id) && index === cell.pieces.length - 1;
    const mark = piece.shape === "tile" ? "M-48-48h96v96h-96z" : circle(45 * size);
    return (
      isWanted(piece) &&
      svg(
        "g",
        { class: classes("piece", marks.arrived.has(piece.id) && "arrived") },
        drawPiece(piece, size),
        isMarked &&
          piece.shape !== "spot" &&
          svg("path", {
            d: mark,
            class: "recent",
            transform: `translate(${100 * piece.dx} ${-100 * piece.dy})`,
          }),
      )
    );
  });
  return drawn.some(Boolean) && at(cell, {}, drawn);
}

// These lie over everything else, and take the clicks.
function targets(board: Board, cell: Cell, outline: string, marks: Marks, dotted: boolean): Child {
  const preview = previewAt(cell.id, marks);
  const isOffered = marks.picking.targets.has(cell.id);
  const whole = at(
    cell,
    { class: "spot-to-click", ...clickable(cell.id, describe(cell), marks) },
    svg("title", {}, describe(cell)),
    preview && svg("g", { class: "preview" }, drawPiece(preview, board.kind === "graph" ? 0.8 : 1)),
    svg("path", { d: outline, class: "halo" }),
    isOffered &&
      dotted &&
      svg("circle", cell.pieces.length > 0 ? { r: 45, class: "ring" } : { r: 11, class: "dot" }),
  );
  const parts = cell.pieces
    .filter((piece) => marks.picking.targets.has(piece.id) || marks.picking.picked.includes(piece.id))
    .map((piece) =>
      at(
        { ...cell, x: cell.x + piece.dx, y: cell.y + piece.dy },
        { class: "spot-to-click", ...clickable(piece.id, piece.name, marks) },
        svg("title", {}, piece.name),
        svg("path", { d: circle(45 * sizeOn(board.kind === "tiles", piece)), class: "halo" }),
      ),
    );
  return [whole, parts];
}

// Each stands outside the first cell of its row or column.
function headings(board: Board): SVGElement[] {
  const lowest = board.cells.reduce((low, cell) => Math.min(low, cell.y), Infinity);
  const gap = board.kind === "hexes" ? 116 : 70;
  const write = (text: string, x: number, y: number): SVGElement =>
    svg("text", { x, y, class: "writing heading" }, text);
  const leftmost = (y: number): number =>
    board.cells
      .filter((cell) => board.kind !== "hexes" || Math.abs(cell.y - y) < 0.01)
      .reduce((left, cell) => Math.min(left, cell.x), Infinity);
  const slant = board.kind === "hexes" ? 66 : 0;
  return [
    ...board.columns.map((column) => write(column.text, 100 * column.at - slant, -100 * lowest + gap)),
    ...board.rows.map((row) => write(row.text, 100 * leftmost(row.at) - gap - slant / 4, -100 * row.at)),
  ];
}

function rims(board: Board): Child {
  const isMosaic = board.kind === "mosaic";
  const bands = rimsOf(board).map((rim) => ({
    d: pathThrough(lineAlong(rim, isMosaic ? 56 : 46, isMosaic ? 36 : 10)),
    stroke: paint(rim.colour, "#7a5230"),
  }));
  return [
    bands.map(({ d }) => svg("path", { d, class: "rim backing" })),
    bands.map((band) => svg("path", { ...band, class: "rim" })),
  ];
}

function links(board: Board): Child {
  const ends = (link: number[]): Cell[] => link.flatMap((index) => board.cells[index] ?? []);
  const lines = board.links.map((link) => pathThrough(ends(link).map(centreOf)));
  return board.kind !== "mosaic" && svg("path", { d: lines.join(""), class: "links" });
}

export function drawBoard(board: Board, marks: Marks): SVGElement {
  const centres = board.cells.map(centreOf);
  const margins = {
    squares: board.rows.length > 0 ? 92 : 66,
    hexes: 135,
    graph: 70,
    mosaic: 100,
    tiles: 54,
    track: 0,
  };
  const isTable = board.kind === "tiles" && centres.length > 1;
  const box = boxAround(centres, margins[board.kind], isTable ? [700, 500] : [0, 0]);
  const outlines = outlinesOf(board);
  const hasSlab = board.kind === "squares" || board.kind === "graph";
  // Where nearly every free cell will do, marking each would be noise.
  const free = board.cells.filter((cell) => cell.pieces.length === 0);
  const offered = free.filter((cell) => marks.picking.targets.has(cell.id));
  const dotted = marks.picking.picked.length > 0 || offered.length < 0.8 * free.length || free.length === 0;
  return frame(
    board,
    box,
    hasSlab && svg("rect", { ...box, rx: 18, class: "slab" }),
    rims(board),
    board.kind === "graph" && links(board),
    board.cells.map((cell, index) => ground(cell, outlines[index] ?? square)),
    board.kind !== "graph" && links(board),
    headings(board),
    board.cells.map((cell) => pieces(board, cell, marks, (piece) => piece.shape === "tile")),
    board.cells.map((cell) => pieces(board, cell, marks, (piece) => piece.shape !== "tile")),
    board.cells.map((cell, index) => targets(board, cell, outlines[index] ?? square, marks, dotted)),
  );
}
