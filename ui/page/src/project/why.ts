import { ask, messageOf } from "../api";
import { attempt, fill, html } from "../dom";
import type { Match } from "../match";
import type { Place, Reason } from "./protocol";
import { drawReasons } from "./reasons";

/** Asks why a move is or is not legal, or a fact holds, in the state on the table. */
export class WhyPanel {
  private readonly question = html("input", { "aria-label": "A move or a fact", spellcheck: "false" });
  private readonly answer = html("div", { class: "reasons", "aria-live": "polite" });
  readonly element = html(
    "section",
    { class: "why" },
    html("form", { submit: (event) => this.submit(event) }, this.question, html("button", {}, "Why?")),
    this.answer,
  );
  private match: Match | null = null;
  private viewpoint = "";
  private reasons: Reason[] = [];
  private isStale = false;

  constructor(private readonly showPlace: (place: Place) => void) {}

  show(match: Match): void {
    if (match.viewpoint !== this.viewpoint) {
      this.draw([]);
      // Even the question may name a card.
      if (match.now.keepsSecrets) this.question.value = "";
    }
    this.match = match;
    this.viewpoint = match.viewpoint;
    const example = match.now.scene.moves[0]?.label;
    this.question.placeholder = example ? `A move or a fact, such as ${example}` : "A move or a fact";
  }

  /** Once the editor holds other rules than the match, its lines are not those that an answer names. */
  setStale(isStale: boolean): void {
    if (isStale === this.isStale) return;
    this.isStale = isStale;
    this.draw(this.reasons);
  }

  private submit(event: Event): void {
    event.preventDefault();
    const { match, viewpoint } = this;
    const question = this.question.value.trim();
    if (!match || !question) return;
    attempt(async () => {
      try {
        const reasons = await ask("why", { match: match.id, question });
        if (viewpoint === this.viewpoint) this.draw(reasons);
      } catch (error) {
        if (viewpoint !== this.viewpoint) return;
        this.reasons = [];
        fill(this.answer, html("pre", { class: "error" }, messageOf(error)));
      }
    });
  }

  private draw(reasons: Reason[]): void {
    this.reasons = reasons;
    const stale = "This is by the rules with which the match began. Press F2 to use your changes.";
    const parts = [
      this.isStale && html("p", { class: "warning" }, stale),
      drawReasons(reasons, this.isStale ? null : this.showPlace),
      !this.match?.now.seesAll && html("p", { class: "quiet" }, "This uses only the facts that you know."),
    ];
    fill(this.answer, reasons.length > 0 && parts);
  }
}
