import { ask, messageOf } from "./api";
import { attempt, clearComplaint, fill, html } from "./dom";
import { nameOf, titleOf } from "./files";
import { Match, wasPaused } from "./match";
import { BeliefPanel } from "./panels/beliefs";
import { Log } from "./panels/log";
import { Records } from "./panels/records";
import { ReviewPanel } from "./panels/review";
import { SetupForm } from "./panels/setup";
import { Tabs } from "./panels/tabs";
import { drawThoughts } from "./panels/thinking";
import { Lab } from "./project/lab";
import { askForNewGame } from "./project/new_game";
import { formatSettings, ParameterForm } from "./project/parameters";
import type { Project } from "./project/project";
import type { Catalogue, Place, Rules } from "./project/protocol";
import { RulesPanel } from "./project/rules_panel";
import { WhyPanel } from "./project/why";
import type { Kept, OpenedMatch, TextFile } from "./protocol";
import { drawFacts } from "./scene/facts";
import { Stage } from "./stage";
import { Transport } from "./transport";

/** One game: its match on the table, and the panels beside it. */
export class GamePage {
  private readonly stage = new Stage(() => this.restart());
  private readonly transport = new Transport(() => this.tabs.open("Thinking"));
  private readonly notices = html("div", { class: "notices", "aria-live": "polite" });
  private readonly log = new Log();
  private readonly thoughts = html("div");
  private readonly beliefs = new BeliefPanel();
  private readonly facts = html("div");
  private readonly why = new WhyPanel((place) => this.showPlace(place));
  private readonly parameters: ParameterForm;
  private readonly setup: SetupForm;
  private readonly records: Records;
  private readonly review: ReviewPanel;
  private readonly editor: RulesPanel;
  private readonly lab: Lab;
  private readonly tabs: Tabs<"Match" | "Thinking" | "Review" | "Rules" | "Lab" | "Facts">;
  readonly element: HTMLElement;
  readonly title: string;
  /** How the game differs from its file. */
  readonly subtitle = html("span", { class: "subtitle quiet" });

  private match: Match | null = null;
  private opened: OpenedMatch | null = null;
  private replaces = "";
  private resumeFailure = "";
  private starts = 0; // a start that has been overtaken is dropped
  private drawnFor = ""; // the viewer whose knowledge the panels hold

  constructor(
    private readonly project: Project,
    catalogue: Catalogue,
    onCopied: (game: string) => void,
  ) {
    const { game } = project.main;
    const name = nameOf(game);
    const restart = (): Promise<void> => this.restart();
    this.title = catalogue.files.find(({ id }) => id === game)?.name || titleOf(name);
    this.parameters = new ParameterForm(
      project,
      game === catalogue.game ? catalogue.parameters : {},
      restart,
    );
    this.setup = new SetupForm(catalogue, this.parameters.element, restart);
    this.records = new Records(catalogue, name, {
      open: (saved) => this.restart(saved),
      resume: (match) => this.resume(match),
    });
    this.review = new ReviewPanel(catalogue.hasBudget, () => this.tabs.open("Review"));
    const saveCopy = (): void =>
      askForNewGame(catalogue, onCopied, { title: this.title, rules: project.text });
    this.editor = new RulesPanel(project, this.parameters, { restart, saveCopy });
    this.lab = new Lab(project, this.parameters, {
      show: (place) => this.showPlace(place),
      play: (agent) => this.playAgainst(agent),
      onTrained: () => this.offerAgents(),
    });
    project.onChange(() => this.showNotices());
    const { review, setup, records, log } = this;
    this.tabs = new Tabs(
      [
        ["Match", [review.invitation, setup.element, records.element, log.element]],
        ["Thinking", [this.thoughts, this.beliefs.element]],
        ["Review", review.element],
        ["Rules", [this.editor.element, this.why.element]],
        ["Lab", this.lab.element],
        ["Facts", this.facts],
      ],
      () => this.showPanels(false),
    );
    const play = html("div", { class: "play" }, this.notices, this.stage.element, this.transport.element);
    this.element = html("main", { class: "game" }, play, this.tabs.element);
  }

  /** Shows one of the game's files. */
  edit(id: string): void {
    this.showPlace({ file: this.project.files.find((file) => file.id === id)?.name ?? "", line: 1 });
  }

  /** Goes on with the game's latest match, if there is one. */
  async open({ match, resumes }: Kept): Promise<void> {
    attempt(() => this.lab.open());
    if (!resumes) {
      this.replaces = match;
      return this.restart();
    }
    try {
      await this.resume(match);
    } catch (error) {
      const start = this.starts + 1;
      await this.restart();
      if (start === this.starts) this.resumeFailure = `The last match cannot go on: ${messageOf(error)}`;
      this.showNotices();
      return;
    }
    // A match that is still waiting for a person's first move is not worth playing by old rules.
    const now = this.match?.now;
    const isUnplayed = now && !now.played && now.step === now.length && now.peopleToMove.length > 0;
    if (this.isStale && isUnplayed) await this.restart();
  }

  close(): void {
    ++this.starts;
    this.project.close();
    this.match?.close();
    this.review.stop();
    this.editor.close();
    this.lab.close();
  }

  onKey(event: KeyboardEvent): void {
    if (document.querySelector("dialog[open]")) return;
    const isTyping = (event.target as Element).closest("input, select, .cm-editor") !== null;
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === "F2" || (event.key === "Enter" && hasModifier)) attempt(() => this.restart());
    else if (event.key === "s" && (event.ctrlKey || event.metaKey)) attempt(() => this.editor.save());
    else if (isTyping || hasModifier) return;
    else if (!this.stage.press(event) && !this.transport.press(event.key)) return;
    event.preventDefault();
  }

  private get rules(): Rules {
    return { ...this.project.text, parameters: this.parameters.settings };
  }

  /** Whether the match on the table has other rules than the editor. */
  private get isStale(): boolean {
    return this.opened !== null && this.opened.version !== this.project.version;
  }

  private showPlace(place: Place): void {
    this.tabs.open("Rules");
    this.editor.goTo(place);
  }

  private async offerAgents(): Promise<void> {
    const { game } = await ask("check", { rules: this.rules });
    if (game) this.setup.fit(game);
  }

  // The person keeps their seat. In a game for one, the agent plays alone.
  private playAgainst(agent: string): Promise<void> {
    const { seats } = this.setup.seating;
    const own = seats.length > 1 ? Math.max(0, seats.indexOf("human")) : -1;
    this.setup.seating.seats = seats.map((_, seat) => (seat === own ? "human" : agent));
    this.tabs.open("Match");
    return this.restart();
  }

  private restart(saved?: TextFile): Promise<void> {
    return this.changeMatch(async (isCurrent) => {
      if (Object.keys(this.parameters.settings).length > 0) await this.parameters.refresh();
      const { rules } = this;
      const { game, diagnostics } = await ask("check", { rules });
      if (!isCurrent()) return;
      this.editor.list(diagnostics);
      if (!game) {
        this.stage.say("The rules have errors. Mend them, and press F2.");
        this.tabs.open("Rules");
        return;
      }
      this.setup.fit(game);
      if (this.match?.running) await this.match.setRunning(false);
      this.stage.say("Compiling the rules…");
      const opened = await ask("start", { ...this.setup.seating, rules, saved, replaces: this.replaces });
      if (isCurrent()) this.adopt(opened, !saved, rules.parameters);
    });
  }

  private resume(match: string): Promise<void> {
    return this.changeMatch(async (isCurrent) => {
      const { settings } = this.parameters;
      const opened = await ask("resume", { match });
      const rules = { ...this.project.text, parameters: opened.parameters };
      const checked = await ask("check", { rules }).catch(() => null);
      if (!isCurrent()) return;
      this.setup.seating = opened.seating;
      if (checked?.game) this.setup.fit(checked.game);
      const goesOn = opened.snapshot.step === opened.snapshot.length && !wasPaused(match);
      this.adopt(opened, goesOn, settings);
    });
  }

  private async changeMatch(change: (isCurrent: () => boolean) => Promise<void>): Promise<void> {
    const start = ++this.starts;
    const isCurrent = (): boolean => start === this.starts;
    clearComplaint();
    this.stage.say("Compiling the rules…");
    try {
      await this.project.followFiles();
      await change(isCurrent);
    } catch (error) {
      if (!isCurrent()) return;
      if (this.match) this.stage.show(this.match);
      else this.stage.say("The match could not start.");
      throw error;
    }
  }

  private adopt(opened: OpenedMatch, running: boolean, askedFor: Rules["parameters"]): void {
    this.match?.close();
    const match = new Match(
      opened.match,
      opened.snapshot,
      () => this.setup.pace,
      () => this.show(match),
    );
    this.match = match;
    this.opened = opened;
    this.replaces = opened.match;
    this.resumeFailure = "";
    this.parameters.adopt(opened.parameters, askedFor);
    this.records.list(opened.others);
    this.editor.checkSoon();
    attempt(() => match.setRunning(running));
  }

  private show(match: Match): void {
    this.stage.show(match);
    this.transport.show(match);
    for (const panel of [this.records, this.beliefs, this.why]) panel.show(match);
    this.showPanels(this.drawnFor !== match.viewpoint);
    this.drawnFor = match.viewpoint;
    this.showNotices();
  }

  private showNotices(): void {
    const { project, isStale } = this;
    const unstored = this.match?.now.unstored;
    const notices = [
      ...project.notices,
      unstored && `This match will be lost when the server stops: ${unstored}`,
      this.resumeFailure,
      ...(this.opened?.notices ?? []),
      isStale && "The rules have changed since this match began. F2 starts a match by the new ones.",
    ].filter(Boolean);
    if (notices.join("") !== this.notices.textContent) {
      const lines = notices.map((notice) => html("p", {}, notice));
      fill(this.notices, lines);
    }
    const edits = project.edited.length > 0 && (project.canSave ? "not saved" : "edited here");
    const changes = [formatSettings(this.opened?.parameters ?? {}), edits];
    fill(this.subtitle, changes.filter(Boolean).join(", "));
    this.why.setStale(isStale);
  }

  // The long ones are drawn only while they are open, unless they hold what another viewer knew.
  private showPanels(all: boolean): void {
    const { match } = this;
    if (!match) return;
    this.review.show(match, this.tabs.current === "Review");
    if (all || this.tabs.current === "Match") this.log.show(match);
    if (all || this.tabs.current === "Thinking") fill(this.thoughts, drawThoughts(match));
    if (!all && this.tabs.current !== "Facts") return;
    const { curtain, seesAll, scene } = match.now;
    const caveat = curtain ? "Nobody's view is shown." : "These are the facts that you can be sure of.";
    fill(
      this.facts,
      !seesAll && html("p", { class: "quiet" }, caveat),
      drawFacts([...scene.facts, ...scene.drawnFacts]),
    );
  }
}
