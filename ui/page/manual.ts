// Renders the manual's pages on writing games, so that the editor can link to them without a network.
import { readdirSync, readFileSync } from "node:fs";
import { Marked } from "marked";

const folder = "manual";
const first = ["tutorial.md", "language.md", "library.md", "lists.md", "display.md", "text.md", "tests.md"];

function htmlName(file: string): string {
  return file.replace(/\.md(?=#|$)/, ".html");
}

const markdown = new Marked({
  renderer: {
    heading({ tokens, text, depth }) {
      const id = text
        .toLowerCase()
        .replace(/[^\w\- ]/g, "")
        .replaceAll(" ", "-");
      return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>`;
    },
    // The rest of the manual is not served, so a link to it becomes plain text.
    link({ tokens, href }) {
      const text = this.parser.parseInline(tokens);
      return href.includes("/") ? text : `<a href="${htmlName(href)}">${text}</a>`;
    },
  },
});

export function manualPages(): { path: string; contents: Uint8Array }[] {
  const files = new Set([
    ...first,
    ...readdirSync(folder)
      .filter((file) => file.endsWith(".md"))
      .sort(),
  ]);
  const pages = [...files].map((file) => {
    const text = readFileSync(`${folder}/${file}`, "utf8");
    const title = markdown.parseInline(/^# (.*)/.exec(text)?.[1] ?? file, { async: false });
    return { path: htmlName(file), title, body: markdown.parse(text, { async: false }) };
  });
  return pages.map(({ path, title, body }) => {
    const links = pages.map((other) => {
      const mark = other.path === path ? ' aria-current="page"' : "";
      return `<a href="${other.path}"${mark}>${other.title}</a>`;
    });
    const page = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="strict-origin">
<title>${title} · Ludex</title><link rel="icon" href="icon.svg"><link rel="stylesheet" href="manual.css">
<header><a href="./#"><img src="icon.svg" alt="" width="22" height="22">Ludex</a><h1>Writing games</h1>
</header>
<main class="manual"><nav>${links.join("")}</nav><article>${body}</article></main></html>`;
    return { path, contents: Buffer.from(page) };
  });
}
