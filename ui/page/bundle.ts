// Bundles src/ and writes web_page.inc: a C++ initialiser of each file's name and bytes.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { buildSync } from "esbuild";
import { manualPages } from "./manual";

const output = "web_page.inc";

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
  target: ["es2022", "chrome108", "firefox115", "safari16"],
  banner: { js: "/* Includes CodeMirror, (C) Marijn Haverbeke and others, under the MIT licence. */" },
  outdir: "unused",
  write: false,
});

function literal(bytes: Uint8Array): string {
  const escaped = Buffer.from(bytes)
    .toString("latin1")
    .replace(/[^ -~]|["\\?]/g, (byte) => "\\" + byte.charCodeAt(0).toString(8).padStart(3, "0"));
  return `{"${escaped}", ${bytes.length}}`;
}

const files = [...outputFiles, ...manualPages()];
const text = files.map((file) => `{"${basename(file.path)}", ${literal(file.contents)}},\n`).join("");
// An untouched file spares the compiler and the linker.
if (!existsSync(output) || readFileSync(output, "utf8") !== text) writeFileSync(output, text);
