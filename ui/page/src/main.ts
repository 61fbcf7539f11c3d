// The address names the game after its #: a file's id, or "+" and the name of a file that was opened here.
import "./styles/base.css";
import "./styles/table.css";
import "./styles/board.css";
import "./styles/cards.css";
import "./styles/panels.css";
import { ask } from "./api";
import { attempt, clearComplaint, fill, html } from "./dom";
import { nameOf } from "./files";
import { GamePage } from "./game_page";
import { drawHome } from "./home";
import { recall, type Remembered } from "./memory";
import type { Catalogue, TextFile } from "./protocol";

const heading = html("h1");
const holder = html("div", { class: "holder" });
const logo = html("img", { src: "icon.svg", alt: "", width: 22, height: 22 });
document.body.append(
  html("header", {}, html("a", { href: "#", title: "All games" }, logo, "Ludex"), heading),
  holder,
);

let page: GamePage | null = null;
let upload: TextFile | null = null;
let visits = 0;

function openUpload(file: TextFile): void {
  if (/\.moves$/i.test(file.name))
    throw new Error("That is a saved match. Pick its game first, and open it there.");
  upload = file;
  location.hash = encodeURIComponent("+" + file.name);
}

async function memoryFor(key: string, catalogue: Catalogue): Promise<Remembered> {
  const isUpload = key.startsWith("+");
  const remembered = upload ? null : recall(key);
  if (remembered) return remembered;
  if (isUpload && !upload) throw new Error(`Open ${key.slice(1)} again: this tab no longer has it.`);
  const { name, text } = upload ?? { name: nameOf(key), ...(await ask("read", { file: key })) };
  upload = null;
  const parameters = key === catalogue.game ? catalogue.parameters : {};
  return {
    rules: { file: isUpload ? "" : key, name, text, parameters },
    original: text,
    seating: null,
    match: "",
  };
}

async function route(isFirst: boolean): Promise<void> {
  const visit = ++visits;
  clearComplaint();
  const catalogue = await ask("files", {});
  if (isFirst && !location.href.includes("#") && catalogue.game)
    history.replaceState(null, "", `#${encodeURIComponent(catalogue.game)}`);
  const key = decodeURIComponent(location.hash.slice(1));
  const show = (next: GamePage | null): void => {
    if (visit !== visits) return;
    page?.close();
    page = next;
    fill(holder, page?.element ?? drawHome(catalogue, openUpload));
    fill(heading, page?.title);
    heading.hidden = !page;
    document.title = page ? `${page.title} · Ludex` : "Ludex";
  };
  try {
    show(key ? new GamePage(key, await memoryFor(key, catalogue), catalogue) : null);
  } catch (error) {
    show(null);
    throw error;
  }
  if (visit === visits) await page?.open();
}

addEventListener("hashchange", () => attempt(() => route(false)));
addEventListener("keydown", (event) => page?.onKey(event));
addEventListener("beforeunload", (event) => {
  if (page?.isEdited) event.preventDefault();
});
attempt(() => route(true));
