import { button, type Child, html } from "../dom";
import { remember, remembered } from "../remembered";

export class Tabs<Name extends string> {
  readonly element: HTMLElement;
  private readonly parts: { name: Name; tab: HTMLElement; panel: HTMLElement }[];
  current: Name;

  /** The first is open, unless another was before a reload. */
  constructor(
    contents: [[Name, Child], ...[Name, Child][]],
    private readonly onOpen: () => void,
  ) {
    this.current = (contents.find(([name]) => name === remembered("tab")) ?? contents[0])[0];
    this.parts = contents.map(([name, content]) => ({
      name,
      tab: button(name, () => this.open(name), {
        role: "tab",
        id: `tab-${name}`,
        "aria-controls": `panel-${name}`,
      }),
      panel: html(
        "div",
        { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": `tab-${name}` },
        content,
      ),
    }));
    const list = html(
      "div",
      { role: "tablist" },
      this.parts.map((part) => part.tab),
    );
    list.addEventListener("keydown", ({ key }) => {
      const step = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
      const next = this.parts.at(
        (this.parts.findIndex((part) => part.name === this.current) + step) % this.parts.length,
      );
      if (step === 0 || !next) return;
      this.open(next.name);
      next.tab.focus();
    });
    this.element = html(
      "aside",
      { class: "side" },
      list,
      this.parts.map((part) => part.panel),
    );
    this.mark();
  }

  open(name: Name): void {
    this.current = name;
    remember("tab", name);
    this.mark();
    this.onOpen();
  }

  private mark(): void {
    this.element.dataset.open = this.current;
    for (const { name, tab, panel } of this.parts) {
      tab.setAttribute("aria-selected", String(name === this.current));
      tab.tabIndex = name === this.current ? 0 : -1;
      panel.hidden = name !== this.current;
    }
  }
}
