import { type Child, classes, svg } from "../dom";
import type { Board, Cell, Piece } from "../protocol";
import { paint } from "./colours";
import {
  type Box,
  boxAround,
  centreOf,
  distance,
  lineAlong,
  mosaic,
  pathThrough,
  regularPolygon,
  rimsOf,
} from "./geometry";
import { movable } from "./motion";
import { clickable, type Marks, previewAt } from "./picking";
import { drawPiece, sizeOn } from "./piece";

const square = "M-50-50h100v100h-100z";
const circle = (r: number): string => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

const isTile = (piece: Piece): boolean => piece.shape === "tile";
const isFigure = (piece: Piece): boolean => !isTile(piece);

export function describe(cell: Cell): string {
  const pieces = cell.pieces.map((piece) => (piece.count > 1 ? `${piece.count} ${piece.name}` : piece.name));
  return [cell.name, ...pieces, ...(cell.decides ? ["decides the game"] : [])].join(", ");
}

export function frame(board: Board, box: Box, ...layers: Child[]): SVGElement {
  const viewBox = `${box.x} ${box.y} ${box.width} ${box.height}`;
  const style = `--wood:${paint(board.colour, "#e3c08a")};--across:${box.width};--down:${box.height}`;
  const look = classes(
    "board",
    board.kind,
    board.colour !== "" && "painted",
    board.cells[0]?.shape === "hole" && "holes",
    board.cells.some((cell) => cell.shape === "point") && "paper",
    (board.kind === "tiles" || board.cells.length > 64) && "large",
  );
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
    board.kind === "hexes" ? hexagon : board.kind === "graph" ? circle(44) : square,
  );
}

function ground(board: Board, cell: Cell, outline: string): SVGElement {
  const isDark = cell.shape === "dark" || (cell.shape === "chequered" && (cell.x + cell.y) % 2 === 0);
  const isDot = cell.shape === "point" || (board.kind === "graph" && !cell.label);
  const d = isDot ? circle(board.kind === "graph" ? 5 : 16) : outline;
  return at(
    cell,
    {},
    svg("path", { d, class: classes("cell", isDot ? "point" : cell.shape, isDark && "dark") }),
    cell.shape === "hole" && svg("circle", { r: 41, class: "hollow" }),
    cell.colour && svg("path", { d: outline, class: "tint", fill: paint(cell.colour) }),
    cell.label && svg("text", { class: "writing cell-label" }, cell.label),
  );
}

function pieces(board: Board, cell: Cell, isWanted: (piece: Piece) => boolean): Child {
  const drawn = cell.pieces.map((piece, index) => {
    // Discs that would hide one another are drawn ever smaller.
    const beneath = cell.pieces.slice(0, index).filter((one) => one.shape === "disc" && !one.dx && !one.dy);
    const size = sizeOn(board.kind === "tiles", piece) * 0.7 ** beneath.length;
    const known = movable(piece.id, cell.id, piece, piece.count);
    return isWanted(piece) && svg("g", { class: "piece", ...known }, drawPiece(piece, size));
  });
  return drawn.some(Boolean) && at(cell, {}, drawn);
}

// Squares are lit from beneath. Elsewhere a stone gets a dot, and a tile or a block a frame.
function lastMove(board: Board, { lastMove: { from, to } }: Marks): { under: Child; over: Child } {
  const under: Child[] = [];
  const over: Child[] = [];
  for (const cell of board.cells.filter(({ id }) => from.has(id) || to.has(id))) {
    const [isEnd, top] = [to.has(cell.id), cell.pieces.at(-1)];
    const mark = (d: string, look: string): SVGElement =>
      at(cell, { class: isEnd ? "last-move" : "vacated" }, svg("path", { d, class: look }));
    const isLit = board.kind === "squares" && ["", "chequered", "dark", "light"].includes(cell.shape);
    const hasPlainTop = /^(disc|across|upright)$/.test(top?.shape ?? "") && !top?.label && !top?.emblems[0];
    const isCovered = cell.pieces.some((piece) => piece.shape === "tile" || piece.shape === "block");
    if (isCovered) over.push(isEnd && mark("M-48-48h96v96h-96z", "frame"));
    else if (isEnd && hasPlainTop && (from.size === 0 || !isLit)) over.push(mark(circle(10), "pin"));
    else if (isLit) under.push(mark(square, "lit"));
    else over.push(mark(circle(isEnd ? 45 : 30), isEnd ? "frame" : "trace"));
  }
  return { under, over };
}

// Each of its cells is joined to the nearest of those before it.
function winningLine(board: Board): Child {
  const left = board.cells.filter((cell) => cell.decides).map(centreOf);
  const joined = left.splice(0, 1);
  let d = "";
  while (left.length > 0) {
    const pairs = left.flatMap((point) => joined.map((other) => [point, other] as const));
    const [point, other] = pairs.reduce((a, b) => (distance(...b) < distance(...a) ? b : a));
    if (distance(point, other) < 150) d += pathThrough([point, other]);
    joined.push(...left.splice(left.indexOf(point), 1));
  }
  const beads = joined.map(([cx, cy]) => svg("circle", { cx, cy, r: 10 }));
  return beads.length > 0 && svg("g", { class: "winning-line" }, svg("path", { d }), beads);
}

// A piece that can move gets a small mark, and one that can be taken a ring.
function invitation(cell: Cell, { picking }: Marks): SVGElement {
  if (cell.pieces.length === 0) return svg("circle", { r: 11, class: "dot" });
  if (picking.picked.length > 0) return svg("circle", { r: 45, class: "ring" });
  return svg("circle", { cx: -38, cy: -38, r: 6, class: "dot" });
}

// These lie over everything else, and take the clicks.
function targets(board: Board, cell: Cell, outline: string, marks: Marks, dotted: boolean): Child {
  const preview = previewAt(cell.id, marks);
  const isOffered = marks.picking.targets.has(cell.id);
  const whole = at(
    cell,
    { class: "spot-to-click", ...clickable(cell.id, describe(cell), marks) },
    svg("title", {}, describe(cell)),
    preview && svg("g", { class: "preview" }, drawPiece(preview)),
    svg("path", { d: outline, class: "halo" }),
    isOffered && dotted && invitation(cell, marks),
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
  const gap = board.kind === "hexes" ? 116 : 69;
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
    squares: board.rows.length > 0 ? 88 : 66,
    hexes: 135,
    graph: board.rows.length > 0 ? 96 : 70,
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
  const last = lastMove(board, marks);
  const layer = (isWanted: (piece: Piece) => boolean): Child =>
    board.cells.map((cell) => pieces(board, cell, isWanted));
  const grounds = board.cells.map((cell, index) => ground(board, cell, outlines[index] ?? square));
  const spots = board.cells.map((cell, index) =>
    targets(board, cell, outlines[index] ?? square, marks, dotted),
  );
  // Each layer is a group, so that a change in one does not shift the others.
  return frame(
    board,
    box,
    hasSlab && svg("rect", { ...box, rx: 18, class: "slab" }),
    rims(board),
    board.kind === "graph" && links(board),
    svg("g", {}, grounds),
    svg("g", {}, last.under),
    board.kind !== "graph" && links(board),
    svg("g", {}, headings(board)),
    svg("g", {}, layer(isTile)),
    svg("g", { class: "pieces" }, layer(isFigure)),
    svg("g", {}, last.over, winningLine(board)),
    svg("g", {}, spots),
  );
}
