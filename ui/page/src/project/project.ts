import { ask } from "../api";
import { Draft } from "./draft";
import type { Part, RuleText } from "./protocol";

export interface ProjectFile extends Part {
  /** Null while it is missing. */
  draft: Draft | null;
}

/** A game's main file and those that it includes, with their edits. */
export class Project {
  /** The main file first, and the libraries last. One with edits stays when it is no longer included. */
  files: ProjectFile[];
  /** It is the same for the same rules, and empty from an edit until the next `refresh`. */
  version = "";
  private readonly listeners: (() => void)[] = [];
  private readonly drafts = new Map<string, Promise<Draft>>();
  private refreshes = 0;

  constructor(readonly main: Draft) {
    this.files = [{ id: main.game, name: "", isLibrary: false, isMissing: false, draft: main }];
    main.onChange = () => this.tell();
  }

  /** Whether it lies in a folder that the page may write to. */
  get canSave(): boolean {
    return /^[1-9]/.test(this.main.game);
  }

  get edited(): Draft[] {
    return this.files.flatMap(({ draft }) => (draft?.isEdited ? [draft] : []));
  }

  /** What the user should know of where the texts are kept. */
  get notices(): string[] {
    const all = this.files.flatMap(({ draft }) => (draft ? [draft.failure, draft.fileNotice] : []));
    return [...new Set(all.filter(Boolean))];
  }

  get text(): RuleText {
    const { file, game, text } = this.main;
    const parts = this.files.slice(1).flatMap(({ draft }) => (draft?.isAheadOfFile ? [draft] : []));
    const edits = Object.fromEntries(parts.map((draft) => [draft.file, draft.text]));
    return { file, name: game.slice(1), text, edits };
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  edit(draft: Draft, text: string): void {
    if (text === draft.text) return;
    ++this.refreshes;
    this.version = "";
    draft.edit(text);
    this.tell();
  }

  /** Finds out which files the rules include now. */
  async refresh(): Promise<void> {
    const refresh = ++this.refreshes;
    const { parts, version } = await ask("parts", { rules: this.text });
    const open = async (part: Part): Promise<ProjectFile> => ({
      ...part,
      draft: part.isMissing ? null : await this.draftOf(part.id),
    });
    const included = await Promise.all(parts.map(open));
    if (refresh !== this.refreshes) return;
    const stays = ({ id, name, draft }: ProjectFile): boolean =>
      name === "" || (draft?.isEdited === true && !parts.some((part) => part.id === id));
    const all = [...this.files.filter(stays), ...included];
    this.files = all.sort((a, b) => Number(a.isLibrary) - Number(b.isLibrary));
    this.version = version;
    this.tell();
  }

  /** Takes each file's present text, unless that would lose edits. */
  async followFiles(): Promise<void> {
    const own = this.files.flatMap(({ draft, isLibrary }) => (draft && !isLibrary ? [draft] : []));
    await Promise.all(own.map((draft) => draft.followFile()));
    await this.refresh();
  }

  async save(): Promise<void> {
    for (const draft of this.edited) await draft.save();
  }

  close(): void {
    ++this.refreshes;
    this.listeners.length = 0;
  }

  private draftOf(id: string): Promise<Draft> {
    const open = async (): Promise<Draft> => {
      const draft = await Draft.open(id, (await ask("recall", { game: id })).draft);
      draft.onChange = () => this.tell();
      if (draft.isEdited) await draft.followFile();
      return draft;
    };
    const draft = this.drafts.get(id) ?? open();
    this.drafts.set(id, draft);
    draft.catch(() => this.drafts.delete(id));
    return draft;
  }

  private tell(): void {
    for (const listener of this.listeners) listener();
  }
}
