import { ask } from "../api";
import { attempt, button, fill, html } from "../dom";
import type { Project } from "./project";
import type { Parameter } from "./protocol";

type Settings = Record<string, string>;

const longestSlider = 250;

export function formatSettings(settings: Settings): string {
  return Object.entries(settings)
    .sort()
    .map((setting) => setting.join("="))
    .join(" ");
}

function kindOf({ lowest, highest, choices, value }: Parameter): string {
  if (choices.length > 0) return `choice ${choices.join()}`;
  if (lowest === 0 && highest === 1) return "switch";
  return /^-?\d+$/.test(value) ? "number" : "word";
}

/** The controls for one parameter. They are updated in place, so that typing in one is never disturbed. */
class ParameterRow {
  private readonly control: HTMLInputElement | HTMLSelectElement;
  private readonly slider = html("input", { type: "range", tabindex: -1, "aria-hidden": "true" });
  private readonly range = html("span", { class: "range quiet" });
  private readonly remark = html("p", { class: "quiet" });
  private readonly reset: HTMLElement;
  readonly element: HTMLElement;

  /** `set` is given nothing for the usual value. */
  constructor(parameter: Parameter, set: (value: string) => void) {
    const { name, choices } = parameter;
    const kind = kindOf(parameter);
    const id = `parameter-${name}`;
    const type = kind === "switch" ? "checkbox" : kind === "number" ? "number" : "text";
    const options = choices.map((choice) => html("option", {}, choice));
    const control = choices.length > 0 ? html("select", { id }, options) : html("input", { id, type });
    this.control = control;
    control.addEventListener("input", () => {
      const isSwitch = control instanceof HTMLInputElement && kind === "switch";
      this.slider.value = control.value;
      set(isSwitch ? String(Number(control.checked)) : control.value.trim());
    });
    this.slider.addEventListener("input", () => set((control.value = this.slider.value)));
    this.reset = button("↺", () => set(""), { class: "link reset", "aria-label": `Reset ${name}` });
    this.element = html(
      "div",
      { class: "parameter", "data-kind": kind.split(" ")[0] },
      html("label", { for: id, title: name }, name.replaceAll("_", " ")),
      html("span", { class: "span" }, this.slider, this.range),
      control,
      this.reset,
      this.remark,
    );
  }

  show(parameter: Parameter, setting: string | undefined): void {
    const { lowest, highest, usual, remark } = parameter;
    const { control, slider } = this;
    const value = setting ?? parameter.value;
    const hasRange = lowest !== null && highest !== null && kindOf(parameter) === "number";
    for (const input of hasRange ? [control, slider] : [])
      Object.assign(input, { min: lowest, max: highest });
    slider.hidden = !hasRange || highest - lowest > longestSlider;
    fill(this.range, hasRange && `${lowest} to ${highest}`);
    const isBeingTyped = document.activeElement === control && control.type !== "checkbox";
    if (!isBeingTyped) control.value = slider.value = value;
    if (control instanceof HTMLInputElement) control.checked = value === "1";
    this.element.classList.toggle("is-set", setting !== undefined);
    this.reset.title = `Back to ${usual}`;
    fill(this.remark, remark);
  }
}

/** The parameters for the next match. */
export class ParameterForm {
  private readonly main = html("div");
  private readonly minor = html("div");
  private readonly more = html("details", { class: "more" }, html("summary", {}, "More"), this.minor);
  private readonly note = html("p", { class: "note", "aria-live": "polite" });
  readonly element = html(
    "details",
    { class: "parameters", open: true, hidden: true },
    html("summary", {}, "Parameters"),
    this.main,
    this.more,
    this.note,
  );
  /** Called when `all` has changed. */
  onChange: () => void = () => undefined;
  all: Parameter[] = [];

  private rows = new Map<string, ParameterRow>();
  private layout = "";
  private problem = "";
  private playing: Settings | null = null;
  private refreshes = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly project: Project,
    public settings: Settings,
    restart: () => unknown,
  ) {
    this.element.addEventListener("keydown", (event) => {
      const isPlainEnter = event.key === "Enter" && !event.ctrlKey && !event.metaKey && !event.altKey;
      if (isPlainEnter && (event.target as Element).matches("input, select")) attempt(restart);
    });
  }

  /** The settings of the match that has come on the table replace those that were there `before` it began. */
  adopt(settings: Settings, before: Settings): void {
    this.playing = settings;
    if (formatSettings(before) === formatSettings(this.settings)) {
      ++this.refreshes;
      this.settings = settings;
      this.problem = "";
    }
    this.draw();
  }

  /** Gets the values and ranges that follow from the settings, and drops those that the rules have lost. */
  async refresh(): Promise<void> {
    const refresh = ++this.refreshes;
    const found = await ask("parameters", { rules: { ...this.project.text, parameters: this.settings } });
    if (!found || refresh !== this.refreshes) return;
    ({ parameters: this.all, settings: this.settings, problem: this.problem } = found);
    this.draw();
    this.onChange();
  }

  private set({ name }: Parameter, value: string): void {
    const others = Object.entries(this.settings).filter(([other]) => other !== name);
    const isUsual = value === "" || value === this.all.find((one) => one.name === name)?.usual;
    this.settings = Object.fromEntries(isUsual ? others : [...others, [name, value]]);
    ++this.refreshes;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => attempt(() => this.refresh()), 120);
  }

  private draw(): void {
    const { all, settings } = this;
    const layout = JSON.stringify(all.map((one) => [one.name, one.isMinor, kindOf(one)]));
    if (layout !== this.layout) {
      this.layout = layout;
      this.rows = new Map(all.map((one) => [one.name, new ParameterRow(one, (to) => this.set(one, to))]));
      const rowsOf = (isMinor: boolean) =>
        all.map((one) => one.isMinor === isMinor && this.rows.get(one.name)?.element);
      fill(this.main, rowsOf(false));
      fill(this.minor, rowsOf(true));
    }
    for (const one of all) this.rows.get(one.name)?.show(one, settings[one.name]);
    this.element.hidden = all.length === 0 && !this.problem;
    this.more.hidden = !all.some((one) => one.isMinor);
    this.more.open ||= all.some((one) => one.isMinor && one.name in settings);
    const isPending = this.playing !== null && formatSettings(this.playing) !== formatSettings(settings);
    const resetAll = (): Promise<void> => {
      this.settings = {};
      return this.refresh();
    };
    fill(
      this.note,
      this.problem
        ? [
            html("span", { class: "error" }, `${this.problem}. `),
            button("Reset all", resetAll, { class: "link" }),
          ]
        : isPending && html("span", { class: "warning" }, "These are for the next match. Enter starts it."),
    );
  }
}
