// The page is built only through these, which make every string a text node or an attribute's value.
import { messageOf } from "./api";

export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

function flatten(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child ? [child] : []));
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  const all = document.createDocumentFragment();
  for (const child of flatten(children)) all.append(child);
  parent.replaceChildren(all);
  return parent;
}

function build<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of flatten(children)) element.append(child);
  return element;
}

/** A function among the attributes listens for the event of that name. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

const alerts = html("div", { class: "alerts", role: "alert" });

export function complain(error: unknown): void {
  const close = html("button", { "aria-label": "Dismiss", click: clearComplaint }, "×");
  document.body.append(fill(alerts, html("div", {}, html("pre", {}, messageOf(error)), close)));
}

export function clearComplaint(): void {
  fill(alerts);
}

/** Runs it, and tells the user if it fails. */
export function attempt(action: () => unknown): void {
  void (async () => {
    try {
      await action();
    } catch (error) {
      complain(error);
    }
  })();
}

export function button(label: Child, action: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", (event) => {
    // After a click with the pointer, Space must pass, and not press this again.
    if (event.detail > 0) element.blur();
    attempt(action);
  });
  return element;
}

export function select(
  options: [value: string, text: string][],
  chosen: string,
  onChange: (value: string) => unknown,
  attributes: Attributes = {},
): HTMLSelectElement {
  const element = html(
    "select",
    { ...attributes, change: () => attempt(() => onChange(element.value)) },
    options.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
  );
  return element;
}

export function field(name: Child, control: Child): HTMLElement {
  return html("label", { class: "field" }, html("span", {}, name), control);
}

/** Like fill, but the focus stays with the control that has the same `data-key`. */
export function refill(parent: Element, ...children: Child[]): void {
  const focused = document.activeElement;
  const key = parent.contains(focused) ? focused?.getAttribute("data-key") : null;
  fill(parent, children);
  if (key)
    parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}
