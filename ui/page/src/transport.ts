import { attempt, button, fill, html, svg } from "./dom";
import { showHelp } from "./help";
import type { Match } from "./match";

const icons = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 2.5L12 4 8 8l4 4-1.5 1.5L5 8z",
  run: "M4 2.5v11L13 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "M5.5 2.5L4 4l4 4-4 4 1.5 1.5L11 8z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
};

function icon(name: keyof typeof icons): SVGElement {
  return svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: icons[name] }));
}

/** The controls that move through a match. Each has a key, which `press` takes. */
export class Transport {
  private match: Match | null = null;
  private readonly keys = new Map<string, HTMLButtonElement>();
  private readonly first = this.control("Home", "To the start", icon("first"), (match) => match.goTo(0));
  private readonly back = this.control("[", "Step back", icon("back"), (match) => match.back());
  private readonly run = this.control("p", "Play or pause", icon("run"), (match) =>
    match.setRunning(!(match.running && match.canGoOn)),
  );
  private readonly forward = this.control("]", "Step forward", icon("forward"), (match) => match.forward());
  private readonly last = this.control("End", "To the end", icon("last"), (match) =>
    match.goTo(match.now.length),
  );
  private readonly undo = this.control("u", "Undo", "Undo", (match) => match.undo());
  private readonly hint = this.control("h", "Hint", "Hint", (match) => this.think(match));
  private readonly help = this.control("?", "How to play", "?", (match) => showHelp(match.now));
  private readonly slider = html("input", { type: "range", min: 0, max: 0, value: 0, "aria-label": "Step" });
  private readonly count = html("span", { class: "count" });
  readonly element = html(
    "div",
    { class: "transport" },
    html("span", { class: "buttons" }, this.first, this.back, this.run, this.forward, this.last),
    this.slider,
    this.count,
    html("span", { class: "buttons" }, this.undo, this.hint, this.help),
  );

  constructor(private readonly onHint: () => void) {
    this.slider.addEventListener("input", () => attempt(() => this.match?.goTo(this.slider.valueAsNumber)));
  }

  /** Returns whether the key is one of these. */
  press(key: string): boolean {
    this.keys.get(key)?.click();
    return this.keys.has(key);
  }

  show(match: Match): void {
    const { now } = match;
    this.match = match;
    this.slider.disabled = now.curtain;
    this.first.disabled = this.back.disabled = now.curtain || now.step === 0;
    this.last.disabled = now.curtain || now.step === now.length;
    this.run.disabled = this.forward.disabled = this.last.disabled && !match.canGoOn;
    fill(this.run, icon(match.running && match.canGoOn ? "pause" : "run"));
    this.help.disabled = false;
    this.undo.disabled = !now.canUndo;
    this.hint.disabled = now.over || (now.scene.moves.length === 0 && (match.running || now.keepsSecrets));
    this.slider.max = String(now.length);
    this.slider.value = String(now.step);
    fill(this.count, `${now.step} / ${now.length}`);
  }

  private async think(match: Match): Promise<void> {
    this.hint.classList.add("busy");
    try {
      await match.askForHint();
      this.onHint();
    } finally {
      this.hint.classList.remove("busy");
    }
  }

  private control(
    key: string,
    name: string,
    face: Node | string,
    act: (match: Match) => unknown,
  ): HTMLButtonElement {
    const attributes = { title: `${name} (${key})`, "aria-label": name, disabled: true };
    const control = button(face, () => this.match && act(this.match), attributes);
    this.keys.set(key, control);
    return control;
  }
}
