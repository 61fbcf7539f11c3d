// Colours for both syntaxes, and for tables. The server's parser decides what the text means.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { highlightCode, tags } from "@lezer/highlight";
import { type Child, html } from "../dom";

const keywords = [
  ...["param", "var", "phase", "advice", "include", "hide", "show", "setup", "require", "weight", "by", "to"],
  ...["as", "in", "of", "mod", "not", "or", "then", "when", "test", "given", "expect"],
];

const tokens: [RegExp, string][] = [
  [/^[%;].*/, "comment"],
  [/^"[^"]*"/, "string"],
  [new RegExp(`^(?:${keywords.join("|")})(?![\\w(])`), "keyword"],
  [/^(?:role|init|true|does|next|legal|goal|terminal|sees|base|input|distinct|goto|display)\b/, "atom"],
  [/^\d+\b/, "number"],
  [/^(?:\?[\w-]+|[A-Z_]\w*)/, "variableName"],
  [/^(?::-|::|==>|<=|:=|[-+]=|[&|~])/, "operator"],
];

const rules = StreamLanguage.define({
  token(stream) {
    const found = tokens.find(([pattern]) => stream.match(pattern));
    if (!found && !stream.match(/^\w+/)) stream.next();
    return found?.[1] ?? null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "#8894a2", fontStyle: "italic" },
  { tag: [tags.string, tags.number], color: "#a5d6a0" },
  { tag: tags.keyword, color: "#f0b84b" },
  { tag: tags.atom, color: "#7fc4f5" },
  { tag: tags.variableName, color: "#e9a8d4" },
  { tag: tags.operator, color: "#f29b74" },
  { tag: tags.punctuation, color: "#6d7987" },
]);

export const ruleSyntax = [rules, syntaxHighlighting(colours), EditorView.lineWrapping];

/** Each column has a colour, so that a cell can be told from its neighbours and traced to its heading. */
export function tableSyntax(text: string): Extension {
  const columns = ["keyword", "atom", "string", "variableName", "operator", null];
  const count = (mark: string): number => text.split(mark).length;
  const separator = [",", ";", "\t"].reduce((best, mark) => (count(mark) > count(best) ? mark : best));
  const cell = new RegExp(`^(?:"[^"]*"|[^${separator}])+`);
  const table = StreamLanguage.define({
    startState: () => ({ column: 0 }),
    token(stream, state) {
      if (stream.sol()) state.column = 0;
      if (stream.match(cell)) return columns[state.column % columns.length] ?? null;
      stream.next();
      ++state.column;
      return "punctuation";
    },
  });
  return [table, syntaxHighlighting(colours)];
}

/** Rules in the editor's colours, for as long as there is an editor. */
export function highlighted(code: string): Child {
  const parts: Child[] = [];
  const put = (text: string, classes: string): number => parts.push(html("span", { class: classes }, text));
  highlightCode(code, rules.parser.parse(code), colours, put, () => parts.push("\n"));
  return parts;
}
