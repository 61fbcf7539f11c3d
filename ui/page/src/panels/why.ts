import { ask, messageOf } from "../api";
import { attempt, button, type Child, fill, html } from "../dom";
import type { Match } from "../match";
import type { Reason } from "../protocol";

/** Asks why a move is or is not legal, or a fact holds, in the state on the table. */
export class WhyPanel {
  private readonly question = html("input", {
    placeholder: "A move or a fact",
    "aria-label": "A move or a fact",
    spellcheck: "false",
  });
  private readonly answer = html("div", { class: "reasons", "aria-live": "polite" });
  readonly element = html(
    "section",
    { class: "why" },
    html("form", { submit: (event) => this.submit(event) }, this.question, html("button", {}, "Why?")),
    this.answer,
  );
  private match: Match | null = null;

  constructor(private readonly showLine: (line: number) => void) {}

  show(match: Match): void {
    if (match !== this.match) fill(this.answer);
    this.match = match;
    const example = match.now.scene.moves[0]?.move;
    if (example) this.question.placeholder = `A move or a fact, such as ${example}`;
  }

  private submit(event: Event): void {
    event.preventDefault();
    const { match } = this;
    if (!match || !this.question.value.trim()) return;
    attempt(async () => {
      try {
        const reasons = await ask("why", { match: match.id, question: this.asTerm(match) });
        const caveat =
          !match.now.seesAll && html("p", { class: "quiet" }, "This uses only the facts that you know.");
        fill(this.answer, this.tree(reasons), caveat);
      } catch (error) {
        fill(this.answer, html("pre", { class: "error" }, messageOf(error)));
      }
    });
  }

  // The page writes moves as words, such as "mark 1 2", so it takes those too.
  private asTerm(match: Match): string {
    const text = this.question.value.trim();
    const legal = match.now.scene.moves.find((move) => move.label === text);
    return legal?.move ?? (/^[^()=]+\s[^()=]+$/.test(text) ? `(${text})` : text);
  }

  private tree(reasons: Reason[]): Child {
    const item = ({ holds, text, line, because }: Reason): HTMLElement =>
      html(
        "li",
        {},
        holds !== null && html("b", { class: holds ? "yes" : "no" }, holds ? "yes " : "no "),
        line === null ? text : button(text, () => this.showLine(line), { class: "link" }),
        this.tree(because),
      );
    return reasons.length > 0 && html("ul", {}, reasons.map(item));
  }
}
