// The address names the game after its #: a file's id, or "+" and the name of a file that was opened here.
import "./styles/base.css";
import "./styles/table.css";
import "./styles/board.css";
import "./styles/cards.css";
import "./styles/panels.css";
import { ask } from "./api";
import { attempt, clearComplaint, fill, html } from "./dom";
import { Draft, hasUnsentEdits, keepUpload } from "./draft";
import { nameOf } from "./files";
import { GamePage } from "./game_page";
import { drawHome } from "./home";
import type { Catalogue, TextFile } from "./protocol";

const heading = html("h1");
const subtitle = html("span");
const holder = html("div", { class: "holder" });
const logo = html("img", { src: "icon.svg", alt: "", width: 22, height: 22 });
document.body.append(
  html("header", {}, html("a", { href: "#", title: "All games" }, logo, "Ludex"), heading, subtitle),
  holder,
);

let page: GamePage | null = null;
let visits = 0;

// A copy of a file in the folders is that file, which may include its neighbours.
async function openUpload(file: TextFile, catalogue: Catalogue): Promise<void> {
  if (/\.moves$/i.test(file.name))
    throw new Error("That is a saved match. Pick its game first, and open it there.");
  const copies: string[] = [];
  for (const { id } of catalogue.files.filter((entry) => nameOf(entry.id) === file.name)) {
    if ((await ask("read", { file: id })).text === file.text) copies.push(id);
  }
  const [copy, another] = copies;
  location.hash = encodeURIComponent(copy && !another ? copy : await keepUpload(file));
}

function show(next: GamePage | null, catalogue: Catalogue): void {
  page = next;
  fill(holder, page?.element ?? drawHome(catalogue, (file) => openUpload(file, catalogue)));
  fill(heading, page?.title);
  fill(subtitle, page?.subtitle);
  heading.hidden = !page;
  document.title = page ? `${page.title} · Ludex` : "Ludex";
}

async function route(isFirst: boolean): Promise<void> {
  const visit = ++visits;
  clearComplaint();
  const catalogue = await ask("files", {});
  if (isFirst && !location.href.includes("#") && catalogue.game)
    history.replaceState(null, "", `#${encodeURIComponent(catalogue.game)}`);
  const game = decodeURIComponent(location.hash.slice(1));
  const goHome = (): void => {
    if (visit !== visits) return;
    page?.close();
    show(null, catalogue);
  };
  const fail = (error: unknown): never => {
    goHome();
    throw error;
  };
  if (!game) {
    goHome();
    return;
  }
  const kept = await ask("recall", { game }).catch(fail);
  const draft = await Draft.open(game, kept.draft).catch(fail);
  if (visit !== visits) return;
  page?.close();
  const next = new GamePage(draft, catalogue);
  show(next, catalogue);
  await next.open(kept);
}

addEventListener("hashchange", () => attempt(() => route(false)));
addEventListener("keydown", (event) => page?.onKey(event));
addEventListener("beforeunload", (event) => {
  if (hasUnsentEdits()) event.preventDefault();
});
attempt(() => route(true));
