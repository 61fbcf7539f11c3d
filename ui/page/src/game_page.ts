import { ask } from "./api";
import { attempt, button, clearComplaint, fill, html } from "./dom";
import { download, titleOf } from "./files";
import { Match } from "./match";
import { remember, type Remembered } from "./memory";
import { BeliefPanel } from "./panels/beliefs";
import { Editor } from "./panels/editor";
import { Log } from "./panels/log";
import { Records } from "./panels/records";
import { SetupForm } from "./panels/setup";
import { Tabs } from "./panels/tabs";
import { drawThoughts } from "./panels/thinking";
import { WhyPanel } from "./panels/why";
import type { Catalogue, Rules, Snapshot, TextFile } from "./protocol";
import { drawFacts } from "./scene/facts";
import { Stage } from "./stage";
import { Transport } from "./transport";

/** One rule file: its match on the table, and the panels beside it. */
export class GamePage {
  private readonly stage = new Stage();
  private readonly transport = new Transport(() => this.tabs.open("Thinking"));
  private readonly log = new Log();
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

  private match: Match | null = null;
  private starts = 0; // a start that has been overtaken is dropped

  /** `key` is what the page is remembered under. */
  constructor(
    private readonly key: string,
    private readonly memory: Remembered,
    catalogue: Catalogue,
  ) {
    const { name, text, parameters } = memory.rules;
    this.title = titleOf(name);
    this.setup = new SetupForm(catalogue, memory.seating, parameters, () => this.restart());
    this.records = new Records(catalogue, name, (saved) => this.restart(saved));
    const check = async () => (await ask("check", { rules: this.rules })).diagnostics;
    this.editor = new Editor(text, check, () => this.keep());
    const tools = html(
      "div",
      { class: "buttons" },
      button(["Restart ", html("kbd", {}, "F2")], () => this.restart(), { class: "primary" }),
      button("Download", () => download({ name, text: this.editor.text })),
      button("Revert", () => (this.editor.text = this.memory.original)),
    );
    this.tabs = new Tabs(
      [
        ["Match", [this.setup.element, this.records.element, this.log.element]],
        ["Thinking", [this.thoughts, this.beliefs.element]],
        ["Rules", [tools, this.editor.element, this.why.element]],
        ["Facts", this.facts],
      ],
      () => this.showPanel(),
    );
    const play = html("div", { class: "play" }, this.stage.element, this.transport.element);
    this.element = html("main", { class: "game" }, play, this.tabs.element);
  }

  get isEdited(): boolean {
    return this.editor.text !== this.memory.original;
  }

  /** Goes on with the remembered match if the server still has it. */
  async open(): Promise<void> {
    const { match } = this.memory;
    const snapshot = match ? await ask("show", { match }).catch(() => null) : null;
    if (!snapshot) return this.restart();
    const { game } = await ask("check", { rules: this.rules });
    if (game) this.setup.fit(game);
    return this.adopt(match, snapshot, snapshot.step === snapshot.length);
  }

  close(): void {
    ++this.starts;
    this.match?.close();
    this.editor.close();
  }

  onKey(event: KeyboardEvent): void {
    const isTyping = (event.target as Element).closest("input, select, .cm-editor") !== null;
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key === "F2" || (event.key === "Enter" && hasModifier)) attempt(() => this.restart());
    else if (isTyping || hasModifier) return;
    else if (event.key === "/") this.stage.typed.focus();
    else if (event.key === " " && event.target === document.body) this.stage.pass();
    else if (!this.transport.press(event.key)) return;
    event.preventDefault();
  }

  private get rules(): Rules {
    return { ...this.memory.rules, text: this.editor.text, parameters: this.setup.parameters };
  }

  private keep(): void {
    this.memory.rules.text = this.editor.text;
    this.memory.seating = this.setup.seating;
    remember(this.key, this.memory);
  }

  private async restart(saved?: TextFile): Promise<void> {
    const start = ++this.starts;
    clearComplaint();
    this.stage.say("Compiling the rules…");
    try {
      await this.followFile();
      const { rules } = this;
      const { game, diagnostics } = await ask("check", { rules });
      if (start !== this.starts) return;
      this.editor.list(diagnostics);
      if (!game) {
        this.stage.say("The rules have errors. Mend them, and press F2.");
        this.tabs.open("Rules");
        return;
      }
      this.setup.fit(game);
      const replaces = this.match?.id ?? "";
      const wasRunning = this.match?.running ?? false;
      if (wasRunning) await this.match?.setRunning(false);
      this.stage.say("Compiling the rules…");
      const { match, snapshot } = await ask("start", { ...this.setup.seating, rules, saved, replaces });
      this.memory.rules = rules;
      if (start === this.starts) attempt(() => this.adopt(match, snapshot, !saved));
    } catch (error) {
      if (this.match) this.stage.show(this.match);
      else this.stage.say("The match could not start.");
      throw error;
    }
  }

  // Unless it has been edited here, the file may have been edited elsewhere.
  private async followFile(): Promise<void> {
    const { file } = this.memory.rules;
    if (!file) return;
    const { text } = await ask("read", { file });
    if (!this.isEdited) this.editor.text = text;
    this.memory.original = text;
  }

  private adopt(id: string, snapshot: Snapshot, running: boolean): Promise<void> {
    this.match?.close();
    const match = new Match(
      id,
      snapshot,
      () => this.setup.pace,
      () => this.show(match),
    );
    this.match = match;
    this.memory.match = id;
    this.keep();
    return match.setRunning(running);
  }

  private show(match: Match): void {
    this.stage.show(match);
    this.transport.show(match);
    for (const panel of [this.records, this.beliefs, this.why]) panel.show(match);
    this.showPanel();
  }

  // The long ones are drawn only while they are open.
  private showPanel(): void {
    const { match } = this;
    if (!match) return;
    if (this.tabs.current === "Match") this.log.show(match);
    if (this.tabs.current === "Thinking") fill(this.thoughts, drawThoughts(match));
    if (this.tabs.current !== "Facts") return;
    const caveat =
      !match.now.seesAll && html("p", { class: "quiet" }, "These are the facts that you can be sure of.");
    fill(this.facts, caveat, drawFacts([...match.now.scene.facts, ...match.now.scene.drawnFacts]));
  }
}
