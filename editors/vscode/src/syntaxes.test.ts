// Runs the grammars on the engine that VS Code uses.
import { deepEqual, ok } from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const registry = new Registry({
  onigLib: readFile(require.resolve("vscode-oniguruma/release/onig.wasm"))
    .then(loadWASM)
    .then(() => ({ createOnigScanner, createOnigString })),
  async loadGrammar(scope) {
    const file = `syntaxes/${scope.replace("source.", "")}.json`;
    return parseRawGrammar(await readFile(file, "utf8"), file);
  },
});

// The parts of a .gdl file whose innermost scope starts so.
async function coloured(text: string, scope: string): Promise<string[]> {
  const grammar = await registry.loadGrammar("source.ludex");
  ok(grammar);
  let state = INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter((token) => token.scopes.at(-1)?.startsWith(scope))
      .map((token) => line.slice(token.startIndex, token.endIndex));
  });
}

void test("a keyword is one only where a term follows", async () => {
  const rules = "phase play by turn {\n  play(K) :: phase = show & count{weight(K)} > 0\n}\nvar to : role";
  deepEqual(await coloured(rules, "keyword.control"), ["phase", "by", "::", "count", "var"]);
  deepEqual(await coloured("when p :: then(1) then\n  q", "keyword.control"), ["when", "::", "then"]);
});

void test("a string holds terms and no comment, and ends with its line", async () => {
  const rules = 'log(M) = "100% \\" {Who} Wins"  % Why\nname(a) = "open {\nrole(P)';
  deepEqual(await coloured(rules, "variable"), ["M", "Who", "P"]);
  deepEqual(await coloured(rules, "comment"), ["% Why"]);
  deepEqual(await coloured(rules, "string"), ['"', "100% ", " ", " Wins", '"', '"', "open "]);
});

void test("a .gdl file may hold KIF", async () => {
  const rules = "; (not ?a)\n(<= (Knot ?x)\n  (NOT (or-else ?y)))";
  deepEqual(await coloured(rules, "variable"), ["?x", "?y"]);
  deepEqual(await coloured(rules, "keyword"), ["<=", "NOT"]);
});
