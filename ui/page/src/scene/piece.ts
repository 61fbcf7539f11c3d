// Pieces as SVG, each in a square from -50 to 50.
import { type Child, svg } from "../dom";
import type { Piece } from "../protocol";
import { ink, paint } from "./colours";
import { engravings, outlines } from "./figures";
import { tileFace } from "./tile";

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
  return svg("text", { class: "writing", fill: colour, "font-size": Math.max(size, 9) }, text);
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

function figure({ shape, colour }: Piece, outline: string): Child {
  const engraving = engravings[shape];
  return [
    svg("path", { d: outline, class: "solid figure", fill: paint(colour) }),
    engraving && svg("path", { d: engraving, class: "engraving", stroke: ink(colour) }),
  ];
}

function body(piece: Piece): Child {
  const outline = outlines[piece.shape];
  const fill = paint(piece.colour);
  const stroke = paint(piece.colour, "#2b2e34");
  if (outline !== undefined) return figure(piece, outline);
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
      return writing(piece.label, stroke, piece.label.length > 2 ? 22 : 54, 78);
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
