import { ask, messageOf } from "./api";
import { attempt, button, clearComplaint, fill, html } from "./dom";
import type { Draft } from "./draft";
import { download, nameOf, titleOf } from "./files";
import { Match } from "./match";
import { BeliefPanel } from "./panels/beliefs";
import { Editor } from "./panels/editor";
import { Log } from "./panels/log";
import { Records } from "./panels/records";
import { formatParameters, SetupForm } from "./panels/setup";
import { Tabs } from "./panels/tabs";
import { drawThoughts } from "./panels/thinking";
import { WhyPanel } from "./panels/why";
import type { Catalogue, Kept, OpenedMatch, Rules, TextFile } from "./protocol";
import { drawFacts } from "./scene/facts";
import { Stage } from "./stage";
import { Transport } from "./transport";

/** One rule file: its match on the table, and the panels beside it. */
export class GamePage {
  private readonly stage = new Stage();
  private readonly transport = new Transport(() => this.tabs.open("Thinking"));
  private readonly notices = html("div", { class: "notices", "aria-live": "polite" });
  private readonly log = new Log();
  private readonly howToPlay = html("details", { class: "how-to-play" });
  private readonly thoughts = html("div");
  private readonly beliefs = new BeliefPanel();
  private readonly facts = html("div");
  private readonly why = new WhyPanel((line) => this.editor.goTo(line));
  private readonly setup: SetupForm;
  private readonly records: Records;
  private readonly editor: Editor;
  private readonly tabs: Tabs<"Match" | "Thinking" | "Rules" | "Facts">;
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
    private readonly draft: Draft,
    catalogue: Catalogue,
  ) {
    const name = nameOf(draft.game);
    this.title = titleOf(name);
    const parameters = draft.game === catalogue.game ? catalogue.parameters : {};
    this.setup = new SetupForm(catalogue, parameters, () => this.restart());
    this.records = new Records(catalogue, name, {
      open: (saved) => this.restart(saved),
      resume: (match) => this.resume(match),
    });
    const check = async (signal: AbortSignal) =>
      (await ask("check", { rules: this.rules }, signal)).diagnostics;
    this.editor = new Editor(draft.text, check, () => {
      draft.edit(this.editor.text);
      this.showNotices();
    });
    draft.onChange = () => {
      this.editor.text = draft.text;
      this.showNotices();
    };
    const tools = html(
      "div",
      { class: "buttons" },
      button(["Restart ", html("kbd", {}, "F2")], () => this.restart(), { class: "primary" }),
      button("Download", () => this.download()),
      button("Revert", () => (!draft.isEdited || confirm("Drop all your edits?")) && draft.revert()),
    );
    this.tabs = new Tabs(
      [
        ["Match", [this.setup.element, this.records.element, this.howToPlay, this.log.element]],
        ["Thinking", [this.thoughts, this.beliefs.element]],
        ["Rules", [tools, this.editor.element, this.why.element]],
        ["Facts", this.facts],
      ],
      () => this.showPanels(false),
    );
    const play = html("div", { class: "play" }, this.notices, this.stage.element, this.transport.element);
    this.element = html("main", { class: "game" }, play, this.tabs.element);
  }

  /** Goes on with the game's latest match, if there is one. */
  async open({ match, resumes }: Kept): Promise<void> {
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
    this.draft.onChange = () => undefined;
    this.match?.close();
    this.editor.close();
  }

  onKey(event: KeyboardEvent): void {
    const isTyping = (event.target as Element).closest("input, select, .cm-editor") !== null;
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === "F2" || (event.key === "Enter" && hasModifier)) attempt(() => this.restart());
    else if (isTyping || hasModifier) return;
    else if (event.key === "/") this.stage.typed.focus();
    else if (event.key === " " && event.target === document.body) this.stage.onSpace(event);
    else if (!this.transport.press(event.key)) return;
    event.preventDefault();
  }

  private get rules(): Rules {
    return { ...this.source, parameters: this.setup.parameters };
  }

  private get source(): Omit<Rules, "parameters"> {
    const { file, game, text } = this.draft;
    return { file, name: game.slice(1), text };
  }

  /** Whether the match on the table has other rules than the editor. */
  private get isStale(): boolean {
    return this.opened !== null && this.opened.text !== this.draft.text;
  }

  // Without the server, the editor's own text is still worth saving.
  private async download(): Promise<void> {
    const { text } = await ask("whole", { rules: this.source }).catch(() => this.draft);
    download({ name: nameOf(this.draft.game), text });
  }

  private restart(saved?: TextFile): Promise<void> {
    return this.changeMatch(async (isCurrent) => {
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
      if (isCurrent()) this.adopt(opened, !saved);
    });
  }

  private resume(match: string): Promise<void> {
    return this.changeMatch(async (isCurrent) => {
      const opened = await ask("resume", { match });
      const rules = { ...this.source, parameters: opened.parameters };
      const checked = await ask("check", { rules }).catch(() => null);
      if (!isCurrent()) return;
      this.setup.seating = opened.seating;
      if (checked?.game) this.setup.fit(checked.game);
      this.adopt(opened, opened.snapshot.step === opened.snapshot.length);
    });
  }

  private async changeMatch(change: (isCurrent: () => boolean) => Promise<void>): Promise<void> {
    const start = ++this.starts;
    const isCurrent = (): boolean => start === this.starts;
    clearComplaint();
    this.stage.say("Compiling the rules…");
    try {
      await this.draft.followFile();
      await change(isCurrent);
    } catch (error) {
      if (!isCurrent()) return;
      if (this.match) this.stage.show(this.match);
      else this.stage.say("The match could not start.");
      throw error;
    }
  }

  private adopt(opened: OpenedMatch, running: boolean): void {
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
    this.setup.parameters = opened.parameters;
    this.records.list(opened.others);
    this.editor.recheck();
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
    const { draft, isStale } = this;
    const unstored = this.match?.now.unstored;
    const notices = [
      draft.failure,
      unstored && `This match will be lost when the server stops: ${unstored}`,
      this.resumeFailure,
      ...(this.opened?.notices ?? []),
      draft.fileNotice,
      isStale && "The rules have changed since this match began. F2 starts a match by the new ones.",
    ].filter(Boolean);
    if (notices.join("") !== this.notices.textContent) {
      const lines = notices.map((notice) => html("p", {}, notice));
      fill(this.notices, lines);
    }
    const changes = [formatParameters(this.opened?.parameters ?? {}), draft.isEdited && "edited here"];
    fill(this.subtitle, changes.filter(Boolean).join(", "));
    this.why.setStale(isStale);
  }

  // The long ones are drawn only while they are open, unless they hold what another viewer knew.
  private showPanels(all: boolean): void {
    const { match } = this;
    if (!match) return;
    const { description } = match.now.caption;
    this.howToPlay.hidden = !description;
    if (this.howToPlay.querySelector("p")?.textContent !== description)
      fill(this.howToPlay, html("summary", {}, "How to play"), html("p", {}, description));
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
