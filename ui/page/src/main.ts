// The address names the game after its #: a file's id, or "+" and the name of a file that was opened here.
import "./styles/base.css";
import "./styles/table.css";
import "./styles/board.css";
import "./styles/cards.css";
import "./styles/panels.css";
import "./styles/home.css";
import "./styles/project.css";
import "./styles/results.css";
import { ask } from "./api";
import { attempt, clearComplaint, fill, html } from "./dom";
import { nameOf } from "./files";
import { GamePage } from "./game_page";
import { showHome } from "./home";
import { Draft, hasUnsentEdits, keepUpload } from "./project/draft";
import { askForNewGame } from "./project/new_game";
import { Project } from "./project/project";
import type { Catalogue } from "./project/protocol";
import type { TextFile } from "./protocol";
import { forgetFrames } from "./thumbnails";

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
/** The id of a file that the next game's page is to show in its editor. */
let toEdit = "";

function edit(game: string): void {
  toEdit = game;
  location.hash = encodeURIComponent(game);
}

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
  page?.close();
  page = next;
  forgetFrames();
  document.querySelector("dialog")?.close();
  if (page) {
    fill(holder, page.element);
    holder.scrollTop = 0;
  } else {
    const create = (): void => askForNewGame(catalogue, edit);
    showHome(holder, catalogue, { open: (file) => openUpload(file, catalogue), create });
  }
  fill(heading, page?.title);
  fill(subtitle, page?.subtitle);
  heading.hidden = !page;
  document.title = page ? `${page.title} · Ludex` : "Ludex";
}

// An included file is edited as a part of its game.
function gameInAddress(catalogue: Catalogue, isFirst: boolean): string {
  const isBare = isFirst && !location.href.includes("#");
  const named = isBare ? catalogue.game : decodeURIComponent(location.hash.slice(1));
  const game = catalogue.files.find(({ id }) => id === named)?.partOf ?? named;
  if (game !== named) toEdit = named;
  if (game) history.replaceState(history.state, "", `#${encodeURIComponent(game)}`);
  return game;
}

async function route(isFirst: boolean): Promise<void> {
  const visit = ++visits;
  clearComplaint();
  const catalogue = await ask("files", {});
  if (visit !== visits) return;
  const game = gameInAddress(catalogue, isFirst);
  const file = toEdit;
  toEdit = "";
  const fail = (error: unknown): never => {
    if (visit === visits) show(null, catalogue);
    throw error;
  };
  if (!game) {
    show(null, catalogue);
    return;
  }
  const kept = await ask("recall", { game }).catch(fail);
  const project = new Project(await Draft.open(game, kept.draft).catch(fail));
  await project.followFiles().catch(fail);
  if (visit !== visits) return;
  const next = new GamePage(project, catalogue, edit);
  show(next, catalogue);
  if (file) next.edit(file);
  await next.open(kept);
}

addEventListener("hashchange", () => attempt(() => route(false)));
addEventListener("keydown", (event) => page?.onKey(event));
addEventListener("beforeunload", (event) => {
  if (hasUnsentEdits()) event.preventDefault();
});
attempt(() => route(true));
