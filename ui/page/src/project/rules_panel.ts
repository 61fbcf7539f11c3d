import { ask, messageOf } from "../api";
import { button, type Child, classes, fill, html, refill } from "../dom";
import { download, nameOf } from "../files";
import { assistance } from "./assistance";
import { Editor } from "./editor";
import type { ParameterForm } from "./parameters";
import type { Project, ProjectFile } from "./project";
import type { PartName, Place, Problem } from "./protocol";
import { ruleSyntax, tableSyntax } from "./syntax";

const pauseBeforeChecking = 300;

function isTable(name: PartName): boolean {
  return /\.[ct]sv$/i.test(name);
}

interface Actions {
  restart: () => unknown;
  saveCopy: () => unknown;
}

/** The game's files, checked as they are typed. */
export class RulesPanel {
  private readonly saveButton: HTMLButtonElement;
  private readonly revertButton = button("Revert", () => this.revert());
  private readonly formatButton = button("Format", () => this.format(), { title: "As `ludex fmt` does" });
  private readonly fileTabs = html("nav", { class: "file-tabs", "aria-label": "Files" });
  private readonly sheets = html("div", { class: "sheets" });
  private readonly blank = html("div", { class: "blank" });
  private readonly problemList = html("ul", { class: "problems", "aria-live": "polite" });
  readonly element: Child;

  private readonly editors = new Map<string, { editor: Editor; sheet: HTMLElement }>();
  private current: PartName = "";
  private problems: Problem[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private checking = new AbortController();

  constructor(
    private readonly project: Project,
    private readonly parameters: ParameterForm,
    private readonly actions: Actions,
  ) {
    this.saveButton = button("Save", () => project.save(), { title: "Write the edited files (Ctrl-S)" });
    const reference = { href: "language.html", target: "_blank" };
    const tools = html(
      "div",
      { class: "buttons" },
      button(["Restart ", html("kbd", {}, "F2")], actions.restart, { class: "primary" }),
      project.canSave && this.saveButton,
      button("Save a copy", actions.saveCopy),
      button("Download", () => this.download(), { title: "The rules and their included files, as one file" }),
      this.formatButton,
      this.revertButton,
    );
    this.sheets.append(this.blank);
    const foot = html(
      "div",
      { class: "foot" },
      this.problemList,
      html("a", reference, "Language reference ↗"),
    );
    this.element = [tools, html("div", { class: "editor" }, this.fileTabs, this.sheets, foot)];
    project.onChange(() => this.draw());
    this.draw();
  }

  save(): unknown {
    return this.project.canSave ? this.project.save() : this.actions.saveCopy();
  }

  goTo({ file, line, column }: Place): void {
    this.current = file;
    this.draw();
    this.editors.get(this.file?.id ?? "")?.editor.goTo(line, column);
  }

  /** A check is aborted by the next, so that the server stops working on it. */
  checkSoon(): void {
    this.stopChecking();
    const { signal } = this.checking;
    const check = async (): Promise<Problem[]> => {
      await this.project.refresh();
      await this.parameters.refresh();
      const rules = { ...this.project.text, parameters: this.parameters.settings };
      return (await ask("check", { rules }, signal)).diagnostics;
    };
    this.timer = setTimeout(() => {
      check().then(
        (problems) => {
          if (!signal.aborted) this.list(problems);
        },
        (error: unknown) => {
          if (signal.aborted) return;
          // No line of the rules is at fault.
          this.list([]);
          fill(this.problemList, html("li", { class: "error" }, `Not checked: ${messageOf(error)}`));
        },
      );
    }, pauseBeforeChecking);
  }

  list(problems: Problem[]): void {
    this.problems = problems;
    const item = (problem: Problem): HTMLElement => {
      const { severity, file, line, column, message } = problem;
      const place = isTable(file) ? `${file}, row ${line}:` : `${file && file + ":"}${line}:${column}`;
      const link = button(`${place} ${message}`, () => this.goTo(problem), { class: "link" });
      return html("li", { class: severity }, link);
    };
    const none = html("li", { class: "yes" }, "No problems found.");
    fill(this.problemList, problems.length > 0 ? problems.slice(0, 100).map(item) : none);
    for (const { id, name } of this.project.files) this.editors.get(id)?.editor.mark(this.problemsIn(name));
    this.drawTabs();
  }

  close(): void {
    this.stopChecking();
    for (const { editor } of this.editors.values()) editor.close();
  }

  private get file(): ProjectFile | undefined {
    return this.project.files.find(({ name }) => name === this.current);
  }

  // Without its folder, unless another file has that name too.
  private labelOf(name: PartName): string {
    const { files, main } = this.project;
    const short = (file: PartName): string => nameOf(file || main.game);
    const isShared = files.some((other) => other.name !== name && short(other.name) === short(name));
    return (isShared && name) || short(name);
  }

  private problemsIn(name: PartName): Problem[] {
    return this.problems.filter(({ file }) => file === name);
  }

  private stopChecking(): void {
    clearTimeout(this.timer);
    this.checking.abort();
    this.checking = new AbortController();
  }

  private draw(): void {
    const { project } = this;
    if (!this.file) this.current = "";
    const { file } = this;
    if (!file) return;
    if (!this.editors.has(file.id)) this.addEditor(file);
    for (const [id, { sheet }] of this.editors) sheet.hidden = id !== file.id || file.isMissing;
    for (const { id, draft } of project.files) {
      const editor = this.editors.get(id)?.editor;
      if (editor && draft) editor.text = draft.text;
    }
    this.blank.hidden = !file.isMissing;
    if (file.isMissing) {
      const create = button(`Create ${file.name}`, () => this.create(file), { class: "primary" });
      fill(this.blank, html("p", {}, `The rules include ${file.name}, but there is no such file.`), create);
    }
    const isSaved = project.edited.length === 0;
    this.saveButton.disabled = isSaved;
    fill(this.saveButton, isSaved ? "Saved" : "Save");
    this.revertButton.disabled = !file.draft?.isEdited;
    this.formatButton.disabled = file.isLibrary || file.isMissing || isTable(file.name);
    this.drawTabs();
  }

  private drawTabs(): void {
    const tab = ({ name, isLibrary, isMissing, draft }: ProjectFile): HTMLElement => {
      const errors = this.problemsIn(name).filter(({ severity }) => severity === "error").length;
      const open = (): void => {
        this.current = name;
        this.draw();
      };
      const label = [
        this.labelOf(name),
        draft?.isEdited && html("i", { class: "unsaved", role: "img", "aria-label": "edited" }),
        errors > 0 && html("b", { class: "errors" }, String(errors)),
      ];
      return button(label, open, {
        class: classes(isLibrary && "library", isMissing && "missing"),
        title: isLibrary ? "From the standard library, which cannot be edited" : name,
        "aria-current": name === this.current && "true",
        "data-key": `file ${name}`,
      });
    };
    refill(this.fileTabs, this.project.files.map(tab));
  }

  private addEditor({ id, name, isLibrary, draft }: ProjectFile): void {
    if (!draft) return;
    const { project } = this;
    const onEdit = (text: string): void => {
      project.edit(draft, text);
      this.checkSoon();
    };
    const help = assistance(
      name,
      () => project.text,
      (place) => this.goTo(place),
    );
    const editor = new Editor(draft.text, {
      label: name || "Rules",
      language: isTable(name) ? tableSyntax(draft.text) : [ruleSyntax, help],
      onEdit: isLibrary ? undefined : onEdit,
    });
    const sheet = html("div", { class: "sheet" }, editor.element);
    this.editors.set(id, { editor, sheet });
    this.sheets.append(sheet);
    editor.mark(this.problemsIn(name));
  }

  private async create({ id, name }: ProjectFile): Promise<void> {
    await ask("create", { file: id, text: isTable(name) ? "card,cost\nexample,1\n" : "" });
    await this.project.refresh();
    this.checkSoon();
  }

  private async revert(): Promise<void> {
    const draft = this.file?.draft;
    if (draft && confirm(`Drop all your edits of ${nameOf(draft.game)}?`)) await draft.revert();
  }

  private async format(): Promise<void> {
    const { file } = this;
    const editor = this.editors.get(file?.id ?? "")?.editor;
    if (!file || !editor) return;
    const before = editor.text;
    const formatted = await ask("format", { rules: this.project.text, file: file.name });
    if (formatted && editor.text === before) editor.text = formatted.text;
  }

  // Without the server, the editors' own texts are still worth saving.
  private async download(): Promise<void> {
    const { main, edited, text: rules } = this.project;
    const whole = await ask("whole", { rules }).catch(() => null);
    const files = whole ? [{ game: main.game, text: whole.text }] : new Set([main, ...edited]);
    for (const { game, text } of files) download({ name: nameOf(game), text });
  }
}
