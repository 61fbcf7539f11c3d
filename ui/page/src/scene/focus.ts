// The things that can be clicked share one stop of the Tab key, and the arrow keys move among them.

const ways: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export type Focusable = HTMLElement | SVGElement;
export type Position = [x: number, y: number];

export function positionOf(element: Element): Position {
  const box = element.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}

function cheapest(elements: Focusable[], cost: (position: Position) => number): Focusable | undefined {
  const costs = elements.map((element) => cost(positionOf(element)));
  const lowest = costs.reduce((low, one) => Math.min(low, one), Infinity);
  return lowest < Infinity ? elements[costs.indexOf(lowest)] : undefined;
}

export function nearest(elements: Focusable[], [x, y]: Position): Focusable | undefined {
  return cheapest(elements, (other) => Math.hypot(other[0] - x, other[1] - y));
}

/** The element that the key leads to, if it is an arrow and there is one that way. */
export function neighbour(elements: Focusable[], from: Element, key: string): Focusable | undefined {
  const way = ways[key];
  if (!way) return undefined;
  const [x, y] = positionOf(from);
  return cheapest(elements, (other) => {
    const ahead = (other[0] - x) * way[0] + (other[1] - y) * way[1];
    const aside = Math.abs((other[0] - x) * way[1] + (other[1] - y) * way[0]);
    return ahead > 2 ? ahead + 3 * aside : Infinity;
  });
}

export function makeTabStop(elements: Focusable[], stop: Focusable | undefined): void {
  for (const element of elements) {
    const index = element === stop ? 0 : -1;
    if (element.tabIndex !== index) element.tabIndex = index;
  }
}
