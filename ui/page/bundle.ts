// Bundles src/ and writes web_page.inc: a C++ initialiser of each file's name and bytes.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { buildSync } from "esbuild";
import { manualPages } from "./manual";

const output = "web_page.inc";
const target = ["es2022", "chrome108", "firefox115", "safari16"];

const { outputFiles } = buildSync({
  entryPoints: {
    page: "src/main.ts",
    index: "src/index.html",
    icon: "src/icon.svg",
    manual: "src/styles/manual.css",
  },
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  target,
  banner: { js: "/* Includes CodeMirror, (C) Marijn Haverbeke and others, under the MIT licence. */" },
  outdir: "unused",
  write: false,
});

/** A page of the relay to Gamemaster, with its script inside. People read it before they paste it. */
function relayPage(name: string): [string, Uint8Array] {
  const [script] = buildSync({
    entryPoints: [`src/relay/${name}.ts`],
    bundle: true,
    target,
    write: false,
  }).outputFiles;
  const page = readFileSync(`src/relay/${name}.html`, "utf8");
  const whole = page.replace(`<script src="${name}.ts">`, () => `<script>\n${script?.text ?? ""}`);
  return [`relay/${name}.html`, Buffer.from(whole)];
}

function literal(bytes: Uint8Array): string {
  const escaped = Buffer.from(bytes)
    .toString("latin1")
    .replace(/[^ -~]|["\\?]/g, (byte) => "\\" + byte.charCodeAt(0).toString(8).padStart(3, "0"));
  return `{"${escaped}", ${bytes.length}}`;
}

const files = [
  ...[...outputFiles, ...manualPages()].map((file) => [basename(file.path), file.contents] as const),
  ...["player", "window"].map(relayPage),
];
const text = files.map(([name, bytes]) => `{"${name}", ${literal(bytes)}},\n`).join("");
// An untouched file spares the compiler and the linker.
if (!existsSync(output) || readFileSync(output, "utf8") !== text) writeFileSync(output, text);
