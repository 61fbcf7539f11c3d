import { ask } from "./api";
import { button, type Child, fill, html } from "./dom";
import { nameOf, titleOf, uploadButton } from "./files";
import type { Catalogue, FileEntry } from "./project/protocol";
import type { TextFile } from "./protocol";
import { fitOf } from "./search";
import { thumbnailOf } from "./thumbnails";

/** A folder with more games comes after the bundled ones, which it would bury. */
const mostOnTop = 10;

interface Tile {
  element: HTMLElement;
  names: string;
  about: string;
}

interface Actions {
  open: (file: TextFile) => unknown;
  create: () => unknown;
}

// The comment's first sentence, after the title if it starts with that.
function summaryOf(comment: string, title: string): string {
  const hasTitle = [". ", ": "].some((end) => comment.toLowerCase().startsWith(title.toLowerCase() + end));
  const rest = hasTitle ? comment.slice(title.length + 2) : comment;
  const stop = rest.indexOf(". ", 40);
  return rest.charAt(0).toUpperCase() + rest.slice(1, stop < 0 ? undefined : stop + 1);
}

function fileTile({ id, name, comment, isEdited }: FileEntry): Tile {
  const path = id.slice(id.indexOf("/") + 1);
  const title = name || titleOf(nameOf(id));
  const link = html(
    "a",
    { href: `#${encodeURIComponent(id)}`, title: path },
    thumbnailOf(id),
    isEdited && html("span", { class: "edited" }, "edited"),
    // Several of an author's files may have one title.
    !id.startsWith("0/") && name && html("span", { class: "path" }, path),
    html("h3", {}, title),
    html("p", {}, summaryOf(comment, title)),
  );
  return { element: html("li", {}, link), names: `${title} ${path.replace(/\.gdl$/i, "")}`, about: comment };
}

function looseTile(game: string): Tile {
  const name = nameOf(game);
  const forget = async (): Promise<void> => {
    if (!confirm(`Forget ${name}, with your edits and matches of it?`)) return;
    await ask("forget", { game });
    element.remove();
  };
  const link = { href: `#${encodeURIComponent(game)}`, title: game.slice(1) };
  const element = html(
    "li",
    { class: "loose" },
    html("a", link, html("h3", {}, titleOf(name))),
    button("×", forget, { "aria-label": `Forget ${name}`, title: "Forget it" }),
  );
  return { element, names: name, about: "" };
}

class Shelf {
  private readonly list = html("ul", { class: "shelf" });
  private readonly count = html("span", { class: "quiet" });
  readonly element: HTMLElement;
  readonly link: HTMLElement;

  constructor(
    title: string,
    path: string,
    readonly tiles: Tile[],
  ) {
    const heading = html("h2", {}, title, path && html("small", {}, path));
    this.element = html("section", {}, heading, this.list);
    this.link = button([title, " ", this.count], () => this.element.scrollIntoView());
  }

  /** Shows the games that fit, the best first, and returns how many they are. */
  find(typed: string): number {
    const fits = this.tiles.map(({ element, names, about }) => ({
      element,
      fit: fitOf(typed, names, about),
    }));
    const found = fits.filter(({ fit }) => fit > 0).sort((a, b) => b.fit - a.fit);
    fill(
      this.list,
      found.map(({ element }) => element),
    );
    fill(this.count, String(found.length));
    this.element.hidden = this.link.hidden = found.length === 0;
    return found.length;
  }
}

function shelvesOf({ files, folders, loose }: Catalogue): Shelf[] {
  const games = files.filter((file) => !file.isMatch && file.partOf === null);
  const [bundled, ...own] = folders.map((path, index) => {
    const tiles = games.filter(({ id }) => id.startsWith(`${index}/`)).map(fileTile);
    return index === 0 ? new Shelf("Bundled games", "", tiles) : new Shelf(nameOf(path) || path, path, tiles);
  });
  const isSmall = (shelf: Shelf): boolean => shelf.tiles.length <= mostOnTop;
  return [
    new Shelf("Kept in the page", "", loose.map(looseTile)),
    ...own.filter(isSmall),
    ...(bundled ? [bundled] : []),
    ...own.filter((shelf) => !isSmall(shelf)),
  ].filter((shelf) => shelf.tiles.length > 0);
}

/** The games to pick from. It replaces what `holder` has, and comes back as it was last left in this tab. */
export function showHome(holder: HTMLElement, catalogue: Catalogue, actions: Actions): void {
  const shelves = shelvesOf(catalogue);
  const search = html("input", { type: "search", placeholder: "Find a game", "aria-label": "Find a game" });
  const nothing = html("div", { class: "nothing", "aria-live": "polite" });
  const nothingFound = (): Child => [
    html("p", {}, `No game here fits “${search.value.trim()}”.`),
    button("Write it yourself", actions.create),
  ];
  const find = (): void => {
    sessionStorage.setItem("search", search.value);
    const found = shelves.reduce((sum, shelf) => sum + shelf.find(search.value), 0);
    fill(nothing, found === 0 && nothingFound());
  };
  const page = html(
    "main",
    { class: "home" },
    html(
      "div",
      { class: "buttons" },
      html("h1", {}, "Pick a game"),
      search,
      uploadButton("Open a rule file", actions.open),
      button("New game", actions.create, { class: "primary" }),
    ),
    shelves.length > 1 &&
      html(
        "nav",
        { class: "chips", "aria-label": "Shelves" },
        shelves.map(({ link }) => link),
      ),
    shelves.map(({ element }) => element),
    nothing,
  );
  search.value = sessionStorage.getItem("search") ?? "";
  search.addEventListener("input", find);
  search.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") page.querySelector<HTMLElement>(".shelf a")?.click();
  });
  find();
  fill(holder, page);
  holder.scrollTop = Number(sessionStorage.getItem("place"));
  holder.onscroll = () => {
    if (page.isConnected) sessionStorage.setItem("place", String(holder.scrollTop));
  };
}
