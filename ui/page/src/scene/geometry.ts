// Points are in the board's picture, where a cell is 100 across and y runs down.
import type { Board, Cell } from "../protocol";

export type Point = [x: number, y: number];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function centreOf(cell: Cell): Point {
  return [100 * cell.x, -100 * cell.y];
}

function dot(a: Point, b: Point): number {
  return a[0] * b[0] + a[1] * b[1];
}

function minus(a: Point, b: Point): Point {
  return [a[0] - b[0], a[1] - b[1]];
}

function along(from: Point, way: Point, distance: number): Point {
  return [from[0] + way[0] * distance, from[1] + way[1] * distance];
}

function unit(way: Point): Point {
  const length = Math.hypot(...way) || 1;
  return [way[0] / length, way[1] / length];
}

function mean(points: Point[]): Point {
  return points.reduce<Point>((sum, point) => along(sum, point, 1 / points.length), [0, 0]);
}

/** With a margin all round, and grown evenly to at least the least size. */
export function boxAround(points: Point[], margin: number, least: Point = [0, 0]): Box {
  const extent = (axis: 0 | 1): Point => {
    const low = points.reduce((lowest, point) => Math.min(lowest, point[axis]), Infinity);
    const high = points.reduce((highest, point) => Math.max(highest, point[axis]), -Infinity);
    const size = Math.max(high - low + 2 * margin, least[axis]);
    return [(low + high - size) / 2, size];
  };
  const [[x, width], [y, height]] = [extent(0), extent(1)];
  return { x, y, width, height };
}

export function pathThrough(points: Point[]): string {
  return "M" + points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L");
}

export function regularPolygon(corners: number, radius: number): Point[] {
  return Array.from({ length: corners }, (_, index) => {
    const angle = (2 * Math.PI * index) / corners;
    return [radius * Math.sin(angle), radius * Math.cos(angle)];
  });
}

// The part that is no further than `distance` that way from the origin.
function clip(polygon: Point[], way: Point, distance: number): Point[] {
  return polygon.flatMap((point, index) => {
    const next = polygon[(index + 1) % polygon.length] ?? point;
    const [here, there] = [dot(point, way) - distance, dot(next, way) - distance];
    const crossing = here * there < 0 ? [along(point, minus(next, point), here / (here - there))] : [];
    return here <= 0 ? [point, ...crossing] : crossing;
  });
}

export interface Rim {
  colour: string;
  /** The centres of its cells, from end to end. */
  points: Point[];
  /** At right angles to the way from one point to another, and away from the middle of the board. */
  outward: (from: Point, to: Point) => Point;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(...minus(a, b));
}

export function rimsOf(board: Board): Rim[] {
  const centres = board.cells.map(centreOf);
  const middle = mean(centres);
  return board.sides.map(({ colour, cells }) => {
    const points = cells.flatMap((cell) => centres.slice(cell, cell + 1));
    const centre = mean(points);
    const [end = middle] = [...points].sort((a, b) => distance(b, centre) - distance(a, centre));
    const away = minus(centre, middle);
    const outward = (from: Point, to: Point): Point => {
      const [x, y] = unit(from === to ? [away[1], -away[0]] : minus(to, from));
      return dot([y, -x], away) > 0 ? [y, -x] : [-y, x];
    };
    return { colour, points: points.sort((a, b) => distance(a, end) - distance(b, end)), outward };
  });
}

/** A line this far outside the rim's cells, which goes on a little past its ends. */
export function lineAlong({ points, outward }: Rim, offset: number, overhang: number): Point[] {
  return points.map((point, index) => {
    const [before = point, after = point] = [points[index - 1], points[index + 1]];
    const past = index === 0 ? -overhang : index === points.length - 1 ? overhang : 0;
    return along(along(point, outward(before, after), offset), unit(minus(after, before)), past);
  });
}

/** For each cell, about its centre: all that is nearer to it than to another, and inside the rim. */
export function mosaic(board: Board, rims: Rim[]): Point[][] {
  const centres = board.cells.map(centreOf);
  return centres.map((centre) => {
    let polygon = regularPolygon(16, rims.length > 0 ? 95 : 68);
    for (const other of centres) {
      const apart = distance(other, centre);
      if (apart > 0 && apart < 200) polygon = clip(polygon, unit(minus(other, centre)), apart / 2);
    }
    for (const { points, outward } of rims) {
      const index = points.findIndex((point) => distance(point, centre) === 0);
      const neighbours = index < 0 ? [] : [points[index - 1], points[index + 1]];
      for (const next of neighbours) if (next) polygon = clip(polygon, outward(centre, next), 52);
    }
    return polygon;
  });
}
