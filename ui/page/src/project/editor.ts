import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import type { Problem } from "./protocol";

// The server counts characters, and the editor counts UTF-16 units.
function advance(text: Text, from: number, characters: number): number {
  const ahead = Array.from(text.sliceString(from, from + 2 * characters));
  return from + ahead.slice(0, characters).join("").length;
}

function offsetOf(text: Text, line: number, column: number): number {
  return advance(text, text.line(Math.min(line, text.lines)).from, column - 1);
}

function diagnosticFor(problem: Problem, text: Text): Diagnostic {
  const from = offsetOf(text, problem.line, problem.column);
  const severity = problem.severity === "note" ? "info" : problem.severity;
  return { from, to: advance(text, from, problem.length), severity, message: problem.message };
}

interface EditorSettings {
  label: string;
  language: Extension;
  /** Without it the text cannot be changed. */
  onEdit?: (text: string) => void;
}

/** The text of one file. */
export class Editor {
  private readonly view: EditorView;

  constructor(text: string, { label, language, onEdit }: EditorSettings) {
    // The page uses Ctrl-Enter to restart.
    const keys = [...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap];
    const extensions = [
      [lineNumbers(), history(), drawSelection(), highlightActiveLine(), bracketMatching(), language],
      keymap.of(keys.filter((binding) => binding.key !== "Mod-Enter")),
      lintGutter(),
      EditorState.readOnly.of(!onEdit),
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onEdit?.(this.text);
      }),
    ];
    this.view = new EditorView({ doc: text, extensions });
  }

  get element(): HTMLElement {
    return this.view.dom;
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Only the middle that differs is replaced, so that the cursor and the view mostly stay. */
  set text(next: string) {
    const old = this.text;
    if (next === old) return;
    const shorter = Math.min(old.length, next.length);
    let from = 0;
    while (from < shorter && old[from] === next[from]) ++from;
    let kept = 0;
    while (from + kept < shorter && old.at(-1 - kept) === next.at(-1 - kept)) ++kept;
    const insert = next.slice(from, next.length - kept);
    this.view.dispatch({ changes: { from, to: old.length - kept, insert } });
  }

  goTo(line: number, column = 1): void {
    const anchor = offsetOf(this.view.state.doc, line, column);
    this.view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.view.focus();
  }

  mark(problems: Problem[]): void {
    const { state } = this.view;
    const diagnostics = problems.map((problem) => diagnosticFor(problem, state.doc));
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  close(): void {
    this.view.destroy();
  }
}
