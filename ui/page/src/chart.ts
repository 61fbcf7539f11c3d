import { svg } from "./dom";

export interface Point {
  x: number;
  /** From 0 to 100. */
  y: number;
}

interface Axes {
  label: string;
  /** The greatest x. The least is 0. */
  last: number;
  unit: string;
}

const size = { width: 320, height: 132, left: 26, right: 8, top: 8, bottom: 20 };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** Where a point lies in a chart whose x runs up to `last`. */
export function plotted({ x, y }: Point, last: number): [number, number] {
  const { width, height, left, right, top, bottom } = size;
  return [left + ((width - left - right) * x) / (last || 1), top + (height - top - bottom) * (1 - y / 100)];
}

/** The x beneath the pointer. */
export function pointedAt(chart: Element, { clientX }: MouseEvent, last: number): number {
  const box = chart.getBoundingClientRect();
  const across = ((clientX - box.left) / box.width) * size.width - size.left;
  return last * Math.max(0, Math.min(1, across / (size.width - size.left - size.right)));
}

/** A value over time, shaded by whether it is above or below 50. The points are in order. */
export function lineChart(points: Point[], { label, last, unit }: Axes): SVGElement {
  const at = (x: number, y: number): [number, number] => plotted({ x, y }, last);
  const [[left], [right]] = [at(0, 0), at(last, 0)];
  const level = (y: number): SVGElement[] => [
    svg("path", { class: y === 50 ? "even" : "level", d: `M${at(0, y).join()}H${right}` }),
    svg("text", { x: left - 5, y: at(0, y)[1] + 3.5, "text-anchor": "end" }, String(y)),
  ];
  const line = points.map(({ x, y }) => at(x, y).join()).join(" ");
  const area = `${at(points[0]?.x ?? 0, 50).join()} ${line} ${at(points.at(-1)?.x ?? 0, 50).join()}`;
  // An inner picture hides what lies outside it, so each shows half of the area.
  const half = (name: string, y: number, height: number): SVGElement =>
    svg(
      "svg",
      { y, width: size.width, height, viewBox: `0 ${y} ${size.width} ${height}` },
      svg("polygon", { class: name, points: area }),
    );
  const middle = at(0, 50)[1];
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${size.width} ${size.height}`, role: "img", "aria-label": label },
    [0, 50, 100].map(level),
    half("above", 0, middle),
    half("below", middle, size.height - middle),
    svg("polyline", { points: line }),
    svg("text", { x: left, y: size.height - 5 }, "0"),
    svg("text", { x: right, y: size.height - 5, "text-anchor": "end" }, `${compact.format(last)} ${unit}`),
  );
}
