import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { StateEffect, type Text } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { messageOf } from "../api";
import { button, fill, html } from "../dom";
import type { Problem } from "../protocol";
import { ruleSyntax } from "./syntax";

// The server counts characters, and the editor counts UTF-16 units.
function advance(text: Text, from: number, characters: number): number {
  const ahead = Array.from(text.sliceString(from, from + 2 * characters));
  return from + ahead.slice(0, characters).join("").length;
}

function diagnosticFor(problem: Problem, text: Text): Diagnostic {
  const from = advance(text, text.line(Math.min(problem.line, text.lines)).from, problem.column - 1);
  const severity = problem.severity === "note" ? "info" : problem.severity;
  return { from, to: advance(text, from, problem.length), severity, message: problem.message };
}

const recheck = StateEffect.define();

/** The rules, checked as they are typed. */
export class Editor {
  private readonly view: EditorView;
  private readonly problems = html("ul", { class: "problems", "aria-live": "polite" });
  readonly element = html("div", { class: "editor" });
  private checking = new AbortController();

  /** A check is aborted when the text changes, so that the server stops working on it. */
  constructor(text: string, check: (signal: AbortSignal) => Promise<Problem[]>, onEdit: () => void) {
    const lint = async ({ state }: EditorView): Promise<Diagnostic[]> => {
      const { signal } = this.checking;
      const problems = await check(signal).catch((error: unknown): Problem[] => [
        { severity: "error", line: 1, column: 1, length: 0, message: messageOf(error) },
      ]);
      if (signal.aborted) return [];
      this.list(problems);
      return problems.map((problem) => diagnosticFor(problem, state.doc));
    };
    // The page uses Ctrl-Enter to restart.
    const keys = [...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap];
    const extensions = [
      [lineNumbers(), history(), drawSelection(), highlightActiveLine(), bracketMatching(), ruleSyntax],
      keymap.of(keys.filter((binding) => binding.key !== "Mod-Enter")),
      linter(lint, {
        delay: 300,
        needsRefresh: ({ transactions }) =>
          transactions.some(({ effects }) => effects.some((effect) => effect.is(recheck))),
      }),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.checking.abort();
        this.checking = new AbortController();
        onEdit();
      }),
    ];
    this.view = new EditorView({ doc: text, extensions, parent: this.element });
    this.element.append(this.problems);
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    if (insert !== this.text)
      this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /** For when something other than the text has changed, such as a parameter. */
  recheck(): void {
    this.view.dispatch({ effects: recheck.of(null) });
  }

  goTo(line: number, column = 1): void {
    const { doc } = this.view.state;
    const anchor = advance(doc, doc.line(Math.min(line, doc.lines)).from, column - 1);
    this.view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.view.focus();
  }

  list(problems: Problem[]): void {
    const item = ({ severity, line, column, message }: Problem): HTMLElement =>
      html(
        "li",
        { class: severity },
        button(`${line}:${column} ${message}`, () => this.goTo(line, column), { class: "link" }),
      );
    fill(
      this.problems,
      problems.length > 0
        ? problems.slice(0, 100).map(item)
        : html("li", { class: "yes" }, "No problems found."),
    );
  }

  close(): void {
    this.checking.abort();
    this.view.destroy();
  }
}
