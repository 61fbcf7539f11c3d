// Colours for both syntaxes. The server's parser decides what the text means.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const tokens: [RegExp, string][] = [
  [/^[%;].*/, "comment"],
  [/^"[^"]*"/, "string"],
  [
    /^(?:param|var|phase|advice|include|hide|show|setup|require|weight|by|to|as|in|mod|not|or)(?![\w(])/,
    "keyword",
  ],
  [/^(?:role|init|true|does|next|legal|goal|terminal|sees|base|input|distinct|goto|display)\b/, "atom"],
  [/^\d+\b/, "number"],
  [/^(?:\?[\w-]+|[A-Z_]\w*)/, "variableName"],
  [/^(?::-|::|==>|<=|:=|[-+]=|[&|~])/, "operator"],
];

const language = StreamLanguage.define({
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
]);

export const ruleSyntax = [language, syntaxHighlighting(colours)];
