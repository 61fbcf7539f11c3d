// The language server's completion, hover and definitions, as extensions of the editor.
import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import type { Extension, Text } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { ask } from "../api";
import { attempt, html } from "../dom";
import type { Cursor, PartName, Place, RuleText } from "./protocol";
import { highlighted } from "./syntax";

// An author's own names come before the language's.
const boosts = { variable: 2, symbol: 1, builtIn: 0, keyword: 0, file: 0 };

export function assistance(file: PartName, rules: () => RuleText, show: (place: Place) => void): Extension {
  const cursorAt = (text: Text, offset: number): Cursor => {
    const line = text.lineAt(offset);
    return { rules: rules(), file, line: line.number - 1, character: offset - line.from };
  };

  const complete = async (context: CompletionContext) => {
    const { state, pos, explicit } = context;
    if (!explicit && !context.matchBefore(/[A-Za-z?][\w-]*|include /)) return null;
    const list = await ask("complete", cursorAt(state.doc, pos)).catch(() => null);
    if (!list) return null;
    const options = list.items.map(({ sort, text, detail }) => ({
      label: text,
      detail,
      boost: boosts[sort],
    }));
    const from = state.doc.lineAt(pos).from + list.from;
    // A word's first letter says whether it is a variable, so the list before it does not hold after.
    return { from, options, validFor: from < pos ? /^[\w?]+$/ : undefined };
  };

  const hover = async ({ state }: EditorView, offset: number): Promise<Tooltip | null> => {
    const found = await ask("hover", cursorAt(state.doc, offset)).catch(() => null);
    if (!found) return null;
    const start = state.doc.lineAt(offset).from;
    const dom = html(
      "div",
      { class: "hover" },
      html("pre", {}, highlighted(found.code)),
      html("p", { class: "quiet" }, found.remark),
    );
    return { pos: start + found.from, end: start + found.to, above: true, create: () => ({ dom }) };
  };

  const define = (view: EditorView, offset: number | null): boolean => {
    if (offset === null) return false;
    attempt(async () => {
      const place = await ask("define", cursorAt(view.state.doc, offset));
      if (place) show(place);
    });
    return true;
  };

  return [
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip(hover),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F12", run: (view) => define(view, view.state.selection.main.head) },
    ]),
    EditorView.domEventHandlers({
      mousedown: (event, view) => (event.ctrlKey || event.metaKey) && define(view, view.posAtCoords(event)),
    }),
  ];
}
