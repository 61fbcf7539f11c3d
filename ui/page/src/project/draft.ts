// The server keeps edited rules, since the browser's own storage is lost when the port changes.
import { ask, messageOf } from "../api";
import { nameOf } from "../files";
import type { Kept, TextFile } from "../protocol";
import type { Conflict } from "./protocol";

/** Those with edits that the server does not have yet, by game. */
const unsent = new Map<string, Draft>();

export function hasUnsentEdits(): boolean {
  return unsent.size > 0;
}

/** Keeps a file that was opened here, and returns its game. An earlier text goes only if the user agrees. */
export async function keepUpload({ name, text }: TextFile): Promise<string> {
  const game = "+" + name;
  const { draft } = await ask("recall", { game });
  const keepsEdits =
    draft !== null &&
    draft.text !== text &&
    (draft.original === text || !confirm(`The page keeps another ${name}. Replace it with this file?`));
  if (!keepsEdits) await ask("keep", { game, draft: { text, original: text } });
  return game;
}

/** Asks the user before anything is overwritten, and returns whether the file was written. */
export async function writeWithConsent(write: (over: string) => Promise<Conflict | null>): Promise<boolean> {
  let conflict = await write("");
  while (conflict && confirm(conflict.question)) conflict = await write(conflict.version);
  return conflict === null;
}

/** The text of one rule file or table, with any edits. */
export class Draft {
  /** What the user should know of where the text is kept, if anything. */
  fileNotice = "";
  failure = "";
  /** Called when anything but `edit` changes the text or the notices. */
  onChange: () => void = () => undefined;

  private sent: string;
  private sending: Promise<void> = Promise.resolve();

  private constructor(
    readonly game: string,
    public text: string,
    private original: string,
  ) {
    this.sent = text;
  }

  static async open(game: string, kept: Kept["draft"]): Promise<Draft> {
    const draft = unsent.get(game) ?? (kept && new Draft(game, kept.text, kept.original));
    if (draft) return draft;
    if (game.startsWith("+")) throw new Error(`Open ${game.slice(1)} again: it is no longer kept.`);
    const { text } = await ask("read", { file: game });
    return new Draft(game, text, text);
  }

  /** Its id in the server's folders, or nothing. */
  get file(): string {
    return this.game.startsWith("+") ? "" : this.game;
  }

  get isEdited(): boolean {
    return this.text !== this.original;
  }

  /** Whether the server would read another text, if it were not sent this one. */
  get isAheadOfFile(): boolean {
    return this.isEdited || unsent.has(this.game);
  }

  edit(text: string): void {
    if (text === this.text) return;
    this.text = text;
    this.send();
  }

  /** Writes the file. If that has changed meanwhile, it asks first. */
  async save(): Promise<void> {
    const { file, text, original } = this;
    if (await writeWithConsent((over) => ask("write", { file, text, original, over }))) {
      this.original = text;
      this.send();
    }
    await this.followFile();
  }

  async revert(): Promise<void> {
    this.edit(this.original);
    await this.followFile();
  }

  /** Takes the file's present text, unless that would lose edits. */
  async followFile(): Promise<void> {
    if (unsent.has(this.game)) this.send();
    await this.sending;
    await this.followOtherTabs();
    const file = this.file ? await ask("read", { file: this.file }).catch(() => null) : null;
    if (file && file.text !== this.original && [this.original, file.text].includes(this.text)) {
      const wasEdited = this.isEdited;
      this.text = this.original = file.text;
      if (wasEdited) this.send();
      else this.sent = file.text;
    }
    this.fileNotice =
      file && file.text !== this.original
        ? `${nameOf(this.game)} has changed on disk since you edited it here. ` +
          "On the Rules tab, Revert takes the file's text."
        : "";
    this.onChange();
  }

  // The server reads an included file with the edits that it keeps, so the editor must show those.
  private async followOtherTabs(): Promise<void> {
    const { game, text } = this;
    if (this.isAheadOfFile) return;
    const kept = (await ask("recall", { game }).catch(() => null))?.draft;
    if (!kept || this.text !== text) return;
    this.text = this.sent = kept.text;
    this.original = kept.original;
  }

  // One at a time, so that they arrive in order.
  private send(): void {
    unsent.set(this.game, this);
    this.sending = this.sending.then(async () => {
      if (!unsent.has(this.game)) return;
      try {
        await this.sendLatest();
        this.failure = "";
      } catch (error) {
        this.failure = `Your edits are only in this tab, so download them. ${messageOf(error)}`;
      }
      this.onChange();
    });
  }

  private async sendLatest(): Promise<void> {
    const { game, text, original } = this;
    const draft = this.file && text === original ? null : { text, original };
    const { kept } = await ask("keep", { game, draft, expected: this.sent });
    if (kept) {
      this.sent = text;
    } else if (
      confirm("These rules were edited in another tab too. Keep this tab's text in place of that?")
    ) {
      await ask("keep", { game, draft });
      this.sent = text;
    } else {
      const other = (await ask("recall", { game })).draft ?? { text: original, original };
      this.text = this.sent = other.text;
      this.original = other.original;
    }
    if (this.text === this.sent) unsent.delete(game);
  }
}
