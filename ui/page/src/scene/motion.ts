// A piece that is new in a picture flies in from where one like it has gone.
import { svg } from "../dom";
import type { Piece } from "../protocol";

const mostAtOnce = 60;
const flight = { duration: 300, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };

/** The attributes by which a piece, or a face-down card, is known again. `key` is unique in the picture. */
export function movable(key: string, place: string, piece: Piece | null, count = 1): Record<string, string> {
  const kind = piece ? [piece.shape, piece.colour, piece.label].join() : "back";
  return { "data-piece": key, "data-place": place, "data-kind": kind, "data-count": String(count) };
}

type Shown = HTMLElement | SVGElement;

interface Departure {
  /** A copy, and where its cell lay. */
  element: Shown;
  transform: string;
  box: DOMRect;
  isGone: boolean;
}

function piecesIn(picture: Element): Map<string, Shown> {
  const all = [...picture.querySelectorAll<Shown>("[data-piece]")].filter((one) => !one.closest(".close-up"));
  return new Map(all.map((element) => [element.dataset.piece ?? "", element]));
}

function countOf(element: Shown | undefined): number {
  return Number(element?.dataset.count ?? 0);
}

function apart(a: DOMRect, b: DOMRect): [x: number, y: number] {
  return [a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2];
}

function fly(element: Shown, from: DOMRect): void {
  const [x, y] = apart(from, element.getBoundingClientRect());
  if (Math.hypot(x, y) < 1) return;
  const board = element.closest<SVGSVGElement>("svg.board");
  const unit = board?.getScreenCTM()?.a ?? 1;
  const animation = element.animate({ translate: [`${x / unit}px ${y / unit}px`, "0 0"] }, flight);
  // It passes over the others, and then goes back to where the next picture will have it.
  const cell = element.parentElement;
  const [layer, follower] = [cell?.parentElement, cell?.nextSibling];
  if (!board || !cell || !layer || !follower) return;
  layer.append(cell);
  animation.onfinish = () => {
    if (element.parentElement === cell && cell.parentElement === layer && follower.parentElement === layer)
      layer.insertBefore(cell, follower);
  };
}

function appear(element: Shown): void {
  const holes = element.closest(".board.holes");
  if (!holes) {
    element.animate({ opacity: [0, 1], scale: [1.35, 1] }, { ...flight, duration: 200 });
    return;
  }
  const { x, width } = element.getBoundingClientRect();
  fly(element, new DOMRect(x, holes.querySelector(".slab")?.getBoundingClientRect().y, width, 0));
}

function fade({ element, transform, box }: Departure, felt: HTMLElement): void {
  let ghost: Shown = element;
  if (element instanceof SVGElement) {
    ghost = svg("g", { transform }, element);
    felt.querySelector(".boards figure:only-child .pieces")?.prepend(ghost);
  } else if (element.querySelector(".card, .token")) {
    const room = felt.getBoundingClientRect();
    const top = box.y - room.y + felt.scrollTop;
    element.style.cssText = `position:absolute;left:${box.x - room.x}px;top:${top}px;--size:${box.width}px`;
    felt.append(element);
  }
  for (const name of ["data-piece", "data-id", "data-target", "data-mark", "tabindex"])
    element.removeAttribute(name);
  ghost.classList.add("ghost");
  ghost.animate({ opacity: [1, 0] }, flight).onfinish = () => ghost.remove();
}

/** What differs between the picture on the felt and the next. */
export class Motion {
  private readonly departures = new Set<Departure>();
  private readonly arrivals: string[] = [];
  private readonly shifts = new Map<string, DOMRect>();

  /** It measures the old picture, which must still be on the felt. */
  constructor(
    private readonly felt: HTMLElement,
    next: Element,
  ) {
    const [before, after] = [piecesIn(felt), piecesIn(next)];
    for (const [key, element] of before) {
      const same = after.get(key);
      if (countOf(same) < countOf(element)) {
        const transform = element.parentElement?.getAttribute("transform") ?? "";
        const box = element.getBoundingClientRect();
        this.departures.add({ element: element.cloneNode(true) as Shown, transform, box, isGone: !same });
      } else if (same instanceof HTMLElement && countOf(same) === countOf(element)) {
        this.shifts.set(key, element.getBoundingClientRect());
      }
    }
    for (const [key, element] of after)
      if (countOf(element) > countOf(before.get(key))) this.arrivals.push(key);
  }

  /** Once the next picture is on the felt. If the board has turned, nothing lingers where it was. */
  play(hasTurned: boolean): void {
    if (this.arrivals.length + this.departures.size > mostAtOnce) return;
    const pieces = piecesIn(this.felt);
    for (const [key, element] of pieces) {
      const box = this.shifts.get(key);
      if (box) fly(element, box);
    }
    const arrivals = this.arrivals.flatMap((key) => pieces.get(key) ?? []);
    const unmatched = arrivals.filter((element) => !this.flyFromItsLike(element, hasTurned));
    for (const element of unmatched) this.bringOn(element);
    for (const departure of this.departures) if (departure.isGone && !hasTurned) fade(departure, this.felt);
  }

  private take(to: Shown, fits: (element: Shown) => boolean): Departure | undefined {
    const box = to.getBoundingClientRect();
    const distance = (one: Departure): number => Math.hypot(...apart(one.box, box));
    const fitting = [...this.departures].filter((one) => fits(one.element));
    const [nearest] = fitting.sort((a, b) => distance(a) - distance(b));
    if (nearest) this.departures.delete(nearest);
    return nearest;
  }

  private flyFromItsLike(element: Shown, hasTurned: boolean): boolean {
    const origin = this.take(element, (other) => other.dataset.kind === element.dataset.kind);
    if (!origin) return false;
    const place = `[data-id="${CSS.escape(origin.element.dataset.place ?? "")}"]`;
    const turned = hasTurned ? this.felt.querySelector(place)?.getBoundingClientRect() : undefined;
    fly(element, turned ?? origin.box);
    return true;
  }

  // A card may have been face down, and a piece may have turned over or changed.
  private bringOn(element: Shown): void {
    const isBack = (one: Shown): boolean => one.dataset.kind === "back";
    if (element instanceof HTMLElement) {
      const hasTurnedOver = (one: Shown): boolean => isBack(one) !== isBack(element);
      const origin = this.take(element, (one) => one instanceof HTMLElement && hasTurnedOver(one));
      if (origin) fly(element, origin.box);
      else appear(element);
    } else if (this.take(element, (other) => other.dataset.place === element.dataset.place)) {
      element.animate({ scale: ["0 1", "1 1"] }, flight);
    } else {
      appear(element);
    }
  }
}
