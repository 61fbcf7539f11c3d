import { ask } from "../api";
import { button, field, fill, html, refill, select } from "../dom";
import { download, nameOf, uploadButton } from "../files";
import type { Match } from "../match";
import type { Catalogue } from "../project/protocol";
import type { OpenedMatch, TextFile } from "../protocol";

interface Openers {
  open: (saved: TextFile) => unknown;
  resume: (match: string) => unknown;
}

/** Saving and opening matches, and whose view is shown. */
export class Records {
  private readonly view = html("div", { class: "fields" });
  private readonly earlier = html("span");
  private readonly save: HTMLButtonElement;
  readonly element: HTMLElement;
  private match: Match | null = null;
  private views = "";

  constructor(
    catalogue: Catalogue,
    gameName: string,
    private readonly openers: Openers,
  ) {
    const { open } = openers;
    this.save = button("Save match", async () => {
      if (!this.match) return;
      const { text } = await ask("save", { match: this.match.id });
      download({ name: gameName.replace(/\.[^.]*$/, "") + ".moves", text });
    });
    const saved = catalogue.files.filter((file) => file.isMatch);
    const options = saved.map(({ id }): [string, string] => [id, id.slice(id.indexOf("/") + 1)]);
    const openSaved = async (file: string): Promise<unknown> =>
      file && open({ name: nameOf(file), text: (await ask("read", { file })).text });
    const list =
      saved.length > 0 &&
      select([["", "Saved matches"], ...options], "", openSaved, { "aria-label": "Saved matches" });
    this.element = html(
      "section",
      {},
      this.view,
      html("div", { class: "buttons" }, this.save, uploadButton("Open a match", open), list, this.earlier),
    );
  }

  /** Offers the game's other matches. */
  list(others: OpenedMatch["others"]): void {
    const options = others.map(({ match, started, length }): [string, string] => [
      match,
      `${started}, ${length} step${length === 1 ? "" : "s"}`,
    ]);
    const resume = (match: string): unknown => match && this.openers.resume(match);
    const name = "Your other matches";
    const chooser = select([["", name], ...options], "", resume, { "aria-label": name });
    fill(this.earlier, others.length > 0 && chooser);
  }

  show(match: Match): void {
    const { now } = match;
    this.save.disabled = now.keepsSecrets && !now.over;
    this.save.title = this.save.disabled
      ? "The file would show what is hidden, so finish the match first"
      : "";
    // A list that is rebuilt at every step could not be used while agents play.
    const views = [match.viewpoint, now.keepsSecrets, now.over].join();
    if (views === this.views) return;
    this.match = match;
    this.views = views;
    const roles = now.roles.flatMap((role, index): [string, string][] =>
      role.isChance || (now.keepsSecrets && role.player !== "human")
        ? []
        : [[String(index), `what ${role.name} knows`]],
    );
    const options: [string, string][] = now.keepsSecrets ? roles : [["", "everything"], ...roles];
    const look = (role: string): Promise<void> => match.lookAs(role ? Number(role) : null);
    const chooser = select(options, now.seesAll ? "" : String(now.viewer), look, { "data-key": "view" });
    // People who share a screen see each other's side only when the match is over.
    const mayChoose = now.hidden && !now.curtain && (now.over || !now.keepsSecrets);
    refill(this.view, mayChoose && options.length > 1 && field("Show", chooser));
  }
}
