import { ask, messageOf } from "../api";
import { button, type Child, fill, html } from "../dom";
import { formatSettings, type ParameterForm } from "./parameters";
import type { Project } from "./project";
import type { Command, Job, JobOptions, Results } from "./protocol";

const betweenPolls = 300;

export interface JobKind<Name extends Command> {
  command: Name;
  title: string;
  purpose: string;
  action: string;
  fields?: Child;
  options?: () => JobOptions;
  /** Once the rules have changed, a result's lines may be others. */
  draw: (result: Results[Name], job: Job, isStale: boolean) => Child;
  onDone?: () => unknown;
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** One command that the server runs on the game, with its progress and its latest result. */
export class JobCard<Name extends Command> {
  private readonly run: HTMLButtonElement;
  private readonly cancel = button("Cancel", () => this.follow(ask("cancel", this.name)), { hidden: true });
  private readonly bar: HTMLProgressElement;
  private readonly state = html("span", { class: "quiet" });
  private readonly progress = html("div", { class: "progress", hidden: true });
  private readonly outcome = html("div", { class: "outcome", "aria-live": "polite" });
  readonly element: HTMLElement;

  private job: Job | null = null;
  private wasStale = false;
  private turn = 0; // a reply to an earlier request is dropped

  constructor(
    private readonly project: Project,
    private readonly parameters: ParameterForm,
    private readonly kind: JobKind<Name>,
  ) {
    this.run = button(kind.action, () => this.start(), { class: "primary" });
    this.bar = html("progress", { "aria-label": kind.title });
    fill(this.progress, this.bar, this.state);
    this.element = html(
      "section",
      { class: "job", "data-command": kind.command },
      html("h3", {}, kind.title),
      html("p", { class: "quiet" }, kind.purpose),
      html("div", { class: "controls" }, kind.fields, this.run, this.cancel),
      this.progress,
      this.outcome,
    );
  }

  /** Shows the job that the server has, since one goes on when its page is left. */
  async recall(): Promise<void> {
    if (this.turn === 0) await this.follow(ask("job", this.name));
  }

  noteChanges(): void {
    const finished = this.job?.earlier ?? this.job;
    if (finished?.stage === "done" && this.isStale(finished) !== this.wasStale) this.show(this.job);
  }

  close(): void {
    ++this.turn;
  }

  private get name(): { game: string; command: Name } {
    return { game: this.project.main.game, command: this.kind.command };
  }

  // Tests set their own parameters.
  private isStale({ version, parameters }: Job): boolean {
    const isAlike = formatSettings(parameters) === formatSettings(this.parameters.settings);
    return version !== this.project.version || (!isAlike && this.kind.command !== "test");
  }

  private start(): Promise<void> {
    const begin = async (): Promise<Job> => {
      await this.project.followFiles();
      const parameters = this.kind.command === "test" ? {} : this.parameters.settings;
      const rules = { ...this.project.text, parameters };
      return ask("run", { ...this.name, ...this.kind.options?.(), rules });
    };
    this.run.disabled = true;
    return this.follow(begin());
  }

  private async follow(first: Promise<Job | null>): Promise<void> {
    const turn = ++this.turn;
    try {
      for (let reply = first; ; reply = ask("job", this.name)) {
        const job = await reply;
        if (turn !== this.turn) return;
        if (job?.stage === "done" && this.job?.stage === "running") this.kind.onDone?.();
        this.show(job);
        if (job?.stage !== "running") return;
        await new Promise((resolve) => setTimeout(resolve, betweenPolls));
        if (turn !== this.turn) return;
      }
    } catch (error) {
      if (turn !== this.turn) return;
      this.show(null);
      fill(this.outcome, html("pre", { class: "error" }, messageOf(error)));
    }
  }

  private show(job: Job | null): void {
    this.job = job;
    const isRunning = job?.stage === "running";
    this.element.dataset.stage = job?.stage ?? "";
    this.run.disabled = false;
    this.run.hidden = isRunning;
    this.cancel.hidden = this.progress.hidden = !isRunning;
    if (job?.task) this.bar.value = job.share;
    else this.bar.removeAttribute("value");
    if (job) {
      const state = job.task ? `${job.task} ${Math.round(100 * job.share)}%` : "starting";
      fill(this.state, `${state} · ${clock(job.seconds)}`);
    }
    fill(this.outcome, job && this.outcomeOf(job));
  }

  private outcomeOf(job: Job): Child {
    if (job.stage === "running") return null;
    const earlier = job.earlier && [html("h4", {}, "The last run that finished"), this.outcomeOf(job.earlier)];
    if (job.stage === "cancelled") return [html("p", { class: "quiet" }, "Cancelled."), earlier];
    if (job.stage === "failed") return [html("pre", { class: "error" }, job.notes.join("\n")), earlier];
    this.wasStale = this.isStale(job);
    return [
      this.wasStale &&
        html("p", { class: "warning" }, "The rules or parameters have changed since this ran."),
      this.kind.draw(job.result as Results[Name], job, this.wasStale),
      job.notes.length > 0 &&
        html("details", {}, html("summary", {}, "Messages"), html("pre", {}, job.notes.join("\n"))),
    ];
  }
}
