import { ask } from "../api";
import { attempt, button, type Child, field, fill, html, select } from "../dom";
import { download, nameOf } from "../files";
import { writeWithConsent } from "./draft";
import { JobCard } from "./job_card";
import type { ParameterForm } from "./parameters";
import type { Project } from "./project";
import type { JobOptions, Place } from "./protocol";
import { drawBalance, drawTests, drawTraining } from "./results";

const sizes: [string, string][] = [
  ["", "For a minute"],
  ["20", "20 matches"],
  ["200", "200 matches"],
  ["5000", "5,000 matches"],
];
const times: [string, string][] = [
  ["5", "5 seconds"],
  ["30", "30 seconds"],
  ["120", "2 minutes"],
  ["600", "10 minutes"],
  ["3600", "An hour"],
];

interface Actions {
  show: (place: Place) => void;
  /** Starts a match of a person against that agent. */
  play: (agent: string) => unknown;
  /** There are new agents to offer. */
  onTrained: () => unknown;
}

/** Runs `test`, `balance` and `train` on the rules in the editor. */
export class Lab {
  private readonly size = select(sizes, "", () => undefined);
  private readonly varied = select([], "", () => this.suggestValues());
  private readonly values = html("input", { spellcheck: "false" });
  private readonly variedField = field("Compare values of", this.varied);
  private readonly valuesField = field("Values", this.values);
  private readonly time = select(times, "30", () => undefined);
  private readonly cards: Pick<JobCard<"test">, "element" | "recall" | "noteChanges" | "close">[];
  readonly element: Child;
  private reportAddress = "";

  constructor(
    private readonly project: Project,
    private readonly parameters: ParameterForm,
    actions: Actions,
  ) {
    this.cards = [
      new JobCard(project, parameters, {
        command: "test",
        title: "Tests",
        purpose: "Do the rules do what you meant? This runs their test blocks.",
        action: "Run the tests",
        draw: (result, _, isStale) => drawTests(result, isStale ? null : actions.show),
      }),
      new JobCard(project, parameters, {
        command: "balance",
        title: "Balance",
        purpose:
          "Is the game fair, does skill count, is any move too strong? An agent plays itself to find out.",
        action: "Measure",
        fields: [field("Self-play", this.size), this.variedField, this.valuesField],
        options: () => this.balanceOptions,
        draw: (result, job) => drawBalance(result, this.offerReport(job.page)),
      }),
      new JobCard(project, parameters, {
        command: "train",
        title: "Train an opponent",
        purpose: "A network learns these rules by playing itself. Each run goes on from the last.",
        action: "Train",
        fields: field("Time to train", this.time),
        options: () => ({ seconds: Number(this.time.value) }),
        draw: (result, _, isStale) =>
          drawTraining(result, isStale ? null : actions.play, !isStale && this.offerToSaveNetwork()),
        onDone: () => attempt(actions.onTrained),
      }),
    ];
    this.element = this.cards.map((card) => card.element);
    const noteChanges = (): void => {
      for (const card of this.cards) card.noteChanges();
    };
    project.onChange(noteChanges);
    parameters.onChange = () => {
      this.offerParameters();
      noteChanges();
    };
    this.offerParameters();
  }

  async open(): Promise<void> {
    await Promise.all(this.cards.map((card) => card.recall()));
  }

  close(): void {
    for (const card of this.cards) card.close();
    URL.revokeObjectURL(this.reportAddress);
  }

  private get balanceOptions(): JobOptions {
    return {
      games: this.size.value ? Number(this.size.value) : undefined,
      vary: this.varied.value ? `${this.varied.value}=${this.values.value}` : undefined,
    };
  }

  private offerParameters(): void {
    const chosen = this.varied.value;
    const names = this.parameters.all.filter((one) => !one.isMinor).map((one) => one.name);
    const options = names.map((value) => html("option", { value, selected: value === chosen }, value));
    fill(this.varied, html("option", { value: "" }, "nothing"), options);
    this.variedField.hidden = names.length === 0;
    this.valuesField.hidden = !this.varied.value;
  }

  private suggestValues(): void {
    const parameter = this.parameters.all.find((one) => one.name === this.varied.value);
    this.valuesField.hidden = !parameter;
    if (!parameter) return;
    const { choices, lowest, highest, value } = parameter;
    const near = [-1, 0, 1].map((step) => Number(value) + step);
    const fitting = near.filter((one) => one >= (lowest ?? -Infinity) && one <= (highest ?? Infinity));
    this.values.value = (choices.length > 0 ? choices : fitting).join(",");
  }

  private offerToSaveNetwork(): Child {
    const save = async (): Promise<void> => {
      const rules = { ...this.project.text, parameters: this.parameters.settings };
      const isUsual = Object.keys(rules.parameters).length === 0 && this.project.edited.length === 0;
      const warning = "It is only for the parameters and edits that you have now, not for the file as it is.";
      if (!isUsual && !confirm(`${warning} Save it all the same?`)) return;
      if (!(await writeWithConsent((over) => ask("writeNetwork", { rules, over })))) return;
      fill(offer, "Saved beside the rules").disabled = true;
    };
    const offer = button("Save beside the rules", save, { title: "There commands find it" });
    return this.project.canSave && offer;
  }

  private offerReport(text: string): Child {
    URL.revokeObjectURL(this.reportAddress);
    this.reportAddress = URL.createObjectURL(new Blob([text], { type: "text/html" }));
    const name = nameOf(this.project.main.game).replace(/\.[^.]*$/, "") + "_balance.html";
    return html(
      "div",
      { class: "buttons" },
      html("a", { href: this.reportAddress, target: "_blank", class: "button" }, "Open the whole report ↗"),
      button("Download it", () => download({ name, text })),
    );
  }
}
