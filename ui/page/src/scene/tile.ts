// The face of a tile, in a square from -50 to 50.
import { svg } from "../dom";
import type { Piece, Region } from "../protocol";
import { paint } from "./colours";

const sides = ["n", "e", "s", "w"];
// Clockwise. Each side runs from the corner of its number to the next.
const corners = ["-50 -50", "50 -50", "50 50", "-50 50"];
const middles = ["0 -50", "50 0", "0 50", "-50 0"];

function corner(index: number): string {
  return corners[index % 4] ?? "";
}

// It follows the sides that it reaches, and bends through the middle to pass the others.
function area(region: Region): SVGElement[] {
  const reached = sides.flatMap((side, index) => (region.sides.includes(side) ? [index] : []));
  let outline = `M${corner(reached[0] ?? 0)}`;
  let walls = "";
  reached.forEach((side, order) => {
    const next = reached[(order + 1) % reached.length] ?? side;
    outline += `L${corner(side + 1)}`;
    if (next === (side + 1) % 4) return;
    const bend = `Q0 0 ${corner(next)}`;
    outline += bend;
    walls += `M${corner(side + 1)}${bend}`;
  });
  return [
    svg("path", { d: outline, fill: paint(region.colour, "#c9a66b") }),
    ...reached.map((side) => svg("use", { href: "#roofs", transform: `rotate(${90 * side})` })),
    svg("path", { d: walls, class: "wall" }),
    svg("path", { d: walls, class: "battlements" }),
  ];
}

function roadway(region: Region): string {
  const ends = middles.filter((_, index) => region.sides.includes(sides[index] ?? ""));
  return ends.length === 2 ? `M${ends.join("Q0 0 ")}` : ends.map((end) => `M${end}L0 0`).join("");
}

export function tileFace(piece: Piece): SVGElement {
  const square = { x: -50, y: -50, width: 100, height: 100 };
  const roads = piece.regions.filter((region) => region.isPath);
  const deadEnds = roads.filter((road) => road.sides.length === 1).length;
  const ground = piece.colour === "green" ? "#7fae55" : paint(piece.colour);
  return svg(
    "g",
    {},
    svg("rect", { ...square, fill: ground }),
    roads.map((road) => svg("path", { d: roadway(road), class: "verge" })),
    roads.map((road) => svg("path", { d: roadway(road), class: "road", stroke: paint(road.colour) })),
    deadEnds > 1 && svg("rect", { x: -10, y: -10, width: 20, height: 20, rx: 4, class: "junction" }),
    piece.regions.filter((region) => !region.isPath).map(area),
    svg("rect", { ...square, class: "tile-edge" }),
  );
}
