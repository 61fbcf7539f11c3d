// Pieces as SVG, each in a square from -50 to 50.
import { type Child, svg } from "../dom";
import type { Piece } from "../protocol";
import { ink, paint } from "./colours";
import { tileFace } from "./tile";

const outlines: Record<string, string> = {
  pawn: "M0-40a15 15 0 0 1 10 26l7 5-8 5c0 14 6 20 17 28v12h-52v-12c11-8 17-14 17-28l-8-5 7-5a15 15 0 0 1 10-26z",
  meeple:
    "M0-42c11 0 16 9 15 21 13 3 28 9 28 16s-12 8-20 8c5 12 17 24 17 37H12L0 22l-12 18h-28c0-13 12-25 17-37-8 0-20-1-20-8s15-13 28-16c-1-12 4-21 15-21z",
  house: "M-38 36V2l14-16h10v-10L0-46l14 22v10h10L38 2v34H8V20a8 8 0 0 0-16 0v16z",
  shield: "M-32-36h64v32C32 18 16 32 0 42-16 32-32 18-32-4z",
  star: "M0-42l11 29 31 1-24 20 8 30L0 21l-26 17 8-30-24-20 31-1z",
  flag: "M-28-40h8v4l54 18-54 20v38h-8z",
  sun: "M0-46l8 20 20-11-5 22 22 1-17 14 17 14-22 1 5 22-20-11-8 20-8-20-20 11 5-22-22-1 17-14-17-14 22-1-5-22 20 11z",
  drop: "M0-44C10-22 29-6 29 14a29 29 0 0 1-58 0C-29-6-10-22 0-44z",
  tree: "M0-45l22 30h-10l22 28H22l16 17H6v14H-6V30h-32l16-17h-12l22-28h-10z",
  flame: "M2-46c4 20 30 30 30 58a32 32 0 0 1-64 0c0-12 6-20 12-26 0 8 3 13 8 15-2-18 2-36 14-47z",
  skull:
    "M0-40c22 0 36 14 36 32 0 12-6 19-15 23v23h-42V15c-9-4-15-11-15-23 0-18 14-32 36-32zM-15-16a10 10 0 1 0 .1 0zM15-16a10 10 0 1 0 .1 0zM0 6l-6 12H6z",
};

// How large each is on a tile, where it shares the room with the tile's own face.
const sizesOnTiles: Record<string, number> = { house: 0.56, shield: 0.24, meeple: 0.4, spot: 0.3 };

const pips: Record<string, number[]> = {
  1: [4],
  2: [2, 6],
  3: [2, 4, 6],
  4: [0, 2, 6, 8],
  5: [0, 2, 4, 6, 8],
  6: [0, 2, 3, 5, 6, 8],
};

function writing(text: string, colour: string, largest: number, width: number): SVGElement {
  const size = Math.min(largest, width / (0.62 * text.length));
  // The selector asks for a chess piece as a letter, and not as a coloured picture.
  const shown = /^[♚-♟]$/.test(text) ? text + "\uFE0E" : text;
  return svg("text", { class: "writing", fill: colour, "font-size": Math.max(size, 9) }, shown);
}

function die(piece: Piece): Child {
  const colour = piece.colour || "white";
  const places = pips[piece.label];
  return [
    svg("rect", { x: -38, y: -38, width: 76, height: 76, rx: 14, class: "die", fill: paint(colour) }),
    places?.map((place) =>
      svg("circle", {
        cx: ((place % 3) - 1) * 20,
        cy: (Math.floor(place / 3) - 1) * 20,
        r: 7,
        fill: ink(colour),
      }),
    ) ?? writing(piece.label, ink(colour), 44, 64),
  ];
}

function disc(piece: Piece): Child {
  return [
    svg("circle", { r: 42, cy: 4, class: "shadow" }),
    svg("circle", { r: 41, class: "solid", fill: paint(piece.colour) }),
    svg("circle", { r: 41, fill: "url(#shine)" }),
    writing(piece.label, ink(piece.colour), piece.label.length === 1 ? 56 : 36, 72),
  ];
}

function body(piece: Piece): Child {
  const outline = outlines[piece.shape];
  const fill = paint(piece.colour);
  const stroke = paint(piece.colour, "#2b2e34");
  if (outline !== undefined) return svg("path", { d: outline, class: "solid figure", fill });
  switch (piece.shape) {
    case "tile":
      return tileFace(piece);
    case "die":
      return die(piece);
    case "spot":
      return svg("circle", { r: 40, class: "spot" });
    case "cross":
      return svg("path", { d: "M-26-26l52 52M26-26l-52 52", class: "stroke", stroke });
    case "ring":
      return svg("circle", { r: 28, class: "stroke", stroke });
    case "text":
      return writing(piece.label, stroke, 54, 78);
    case "block":
    case "card":
    case "playing_card":
      return [
        svg("rect", { x: -43, y: -43, width: 86, height: 86, rx: 10, class: "solid", fill }),
        svg("rect", { x: -43, y: -43, width: 86, height: 86, rx: 10, fill: "url(#shine)", opacity: 0.5 }),
        writing(piece.label, ink(piece.colour), 36, 78),
      ];
    default:
      return disc(piece);
  }
}

function corner(text: string, y: number): Child {
  if (!text) return null;
  const circle = svg("circle", { r: 13, class: "corner" });
  return svg("g", { transform: `translate(30 ${y})` }, circle, writing(text, "#fff", 18, 24));
}

export function sizeOn(tile: boolean, piece: Piece): number {
  return tile && piece.shape !== "tile" ? (sizesOnTiles[piece.shape] ?? 0.4) : 1;
}

export function drawPiece(piece: Piece, size = 1): SVGElement {
  const isTile = piece.shape === "tile";
  return svg(
    "g",
    { transform: `translate(${100 * piece.dx} ${-100 * piece.dy}) scale(${size})` },
    body(piece),
    piece.emblems.map((emblem) => drawPiece(emblem, isTile ? sizeOn(true, emblem) : 0.55)),
    corner(piece.badge, 30),
    corner(piece.count > 1 ? String(piece.count) : piece.cost, -30),
  );
}

/** By itself, outside any board. */
export function pieceIcon(piece: Piece): SVGElement {
  const picture = drawPiece({ ...piece, dx: 0, dy: 0, count: 1 });
  return svg("svg", { viewBox: "-50 -50 100 100", class: "icon", "aria-hidden": "true" }, picture);
}
