import { button, html } from "../dom";
import type { Box } from "./geometry";

const narrowest = 300; // three cells
const leastDrag = 6;
const notch = 1.5;

/** The part of the board that is in sight. It is changed by wheel, drag, pinch, button and key. */
export class Zoom {
  private readonly fit = button("⤢", () => this.look(null), { "aria-label": "Show the whole board" });
  readonly controls = html(
    "div",
    { class: "zoom", hidden: true },
    button("+", () => this.press("+"), { "aria-label": "Zoom in", title: "Zoom in (+)" }),
    button("−", () => this.press("-"), { "aria-label": "Zoom out", title: "Zoom out (-)" }),
    this.fit,
  );

  private board: SVGSVGElement | null = null;
  private whole: Box = { x: 0, y: 0, width: 1, height: 1 };
  private view: Box | null = null;
  private isLarge = false;
  private readonly pointers = new Map<number, DOMPoint>();
  private isDragging = false;

  // It listens on the felt, since the board may be drawn again in the middle of a gesture.
  constructor(private readonly felt: HTMLElement) {
    felt.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    felt.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.pointers.clear();
      if (event.isPrimary) this.isDragging = false;
      if (this.isOnBoard(event)) this.pointers.set(event.pointerId, new DOMPoint(event.x, event.y));
    });
    felt.addEventListener("pointermove", (event) => this.onMove(event));
    for (const end of ["pointerup", "pointercancel"] as const)
      felt.addEventListener(end, (event) => this.pointers.delete(event.pointerId));
    const dropClick = (event: MouseEvent): void => {
      if (this.isDragging) event.stopImmediatePropagation();
      this.isDragging = false;
    };
    felt.addEventListener("click", dropClick, { capture: true });
    felt.addEventListener("focusin", ({ target }) => {
      if ((target as Element).matches(":focus-visible")) this.bringIntoSight(target as Element);
    });
  }

  /** Takes over the board that has just been drawn, if there is just one. */
  attach(keepsView: boolean): void {
    this.board = this.felt.querySelector(".boards figure:only-child .board");
    if (this.board) {
      const { x, y, width, height } = this.board.viewBox.baseVal;
      this.whole = { x, y, width, height };
    }
    this.isLarge = this.board?.classList.contains("large") ?? false;
    this.look(keepsView ? this.view : null);
  }

  /** Returns whether the key is one of its own. */
  press(key: string): boolean {
    const factor = { "+": notch, "=": notch, "-": 1 / notch, "0": 0 }[key];
    if (factor === undefined || !this.board) return false;
    const interest = this.board.querySelector('[data-mark="picked"], :focus-visible, .last-move') ?? this.board;
    const box = interest.getBoundingClientRect();
    this.scale(factor, new DOMPoint(box.x + box.width / 2, box.y + box.height / 2));
    return true;
  }

  bringIntoSight(element: Element | null): void {
    if (!this.view || !element || !this.board?.contains(element)) return;
    const [box, room] = [element.getBoundingClientRect(), this.board.getBoundingClientRect()];
    const gap = box.width / 2;
    const shift = (before: number, after: number): number =>
      Math.max(0, gap - before) - Math.max(0, gap - after);
    this.pan(
      shift(box.left - room.left, room.right - box.right),
      shift(box.top - room.top, room.bottom - box.bottom),
    );
  }

  private isOnBoard(event: Event): boolean {
    return this.board?.contains(event.target as Element) ?? false;
  }

  private look(view: Box | null): void {
    const { whole } = this;
    const within = (start: number, size: number, low: number, room: number): number =>
      Math.max(low - size / 4, Math.min(start, low + room - (3 * size) / 4));
    this.view = view && {
      ...view,
      x: within(view.x, view.width, whole.x, whole.width),
      y: within(view.y, view.height, whole.y, whole.height),
    };
    const { x, y, width, height } = this.view ?? whole;
    this.board?.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    this.board?.classList.toggle("zoomed", view !== null);
    this.controls.hidden = !this.board || (!this.isLarge && !view);
    this.fit.disabled = !view;
  }

  /** The point of the screen stays over the same point of the board. */
  private scale(factor: number, about: DOMPoint): void {
    const { x, y, width, height } = this.view ?? this.whole;
    const point = about.matrixTransform(this.board?.getScreenCTM()?.inverse());
    const ratio = Math.max(1 / factor, Math.min(1, narrowest / Math.min(width, height)));
    const view = {
      x: point.x - (point.x - x) * ratio,
      y: point.y - (point.y - y) * ratio,
      width: width * ratio,
      height: height * ratio,
    };
    const showsAll = view.width > this.whole.width - 1 && view.height > this.whole.height - 1;
    this.look(showsAll ? null : view);
  }

  private pan(right: number, down: number): void {
    const { view } = this;
    const unit = this.board?.getScreenCTM()?.a ?? 1;
    if (view) this.look({ ...view, x: view.x - right / unit, y: view.y - down / unit });
  }

  // A pinch on a touchpad comes as the wheel with Ctrl.
  private onWheel(event: WheelEvent): void {
    if (!this.isOnBoard(event) || !(this.isLarge || this.view || event.ctrlKey)) return;
    if (!this.view && event.deltaY > 0 && !event.ctrlKey) return; // the page may scroll
    event.preventDefault();
    const turned = Math.max(-60, Math.min(event.deltaY * (event.ctrlKey ? 4 : 1), 60));
    this.scale(Math.exp(-turned / 250), new DOMPoint(event.x, event.y));
  }

  private onMove(event: PointerEvent): void {
    const last = this.pointers.get(event.pointerId);
    if (!last || event.buttons === 0) return;
    const now = new DOMPoint(event.x, event.y);
    const between = (a: DOMPoint, b: DOMPoint): number => Math.hypot(a.x - b.x, a.y - b.y);
    const other = [...this.pointers.values()].find((point) => point !== last);
    if (!other && (!this.view || (!this.isDragging && between(now, last) < leastDrag))) return;
    this.isDragging = true;
    this.felt.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, now);
    const share = 1 / this.pointers.size;
    this.pan((now.x - last.x) * share, (now.y - last.y) * share);
    if (!other) return;
    const middle = new DOMPoint((now.x + other.x) / 2, (now.y + other.y) / 2);
    this.scale(between(now, other) / Math.max(1, between(last, other)), middle);
  }
}
