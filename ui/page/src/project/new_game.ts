import { ask, messageOf } from "../api";
import { button, type Child, field, fill, html, select } from "../dom";
import { thumbnailOf } from "../thumbnails";
import type { Catalogue, RuleText } from "./protocol";

function templateCards({ templates }: Catalogue): Child {
  const card = ({ kind, id, comment }: (typeof templates)[number], index: number): HTMLElement => {
    const [title = "", text = ""] = comment.replace(/^A /, "").split(/: (.*)/);
    return html(
      "label",
      {},
      html("input", { type: "radio", name: "kind", value: kind, checked: index === 0 }),
      thumbnailOf(id),
      html("b", {}, title),
      html("span", {}, text),
    );
  };
  return html(
    "div",
    { class: "templates", role: "radiogroup", "aria-label": "Template" },
    templates.map(card),
  );
}

/** Asks for a name and a place, and makes the game there: a copy if one is given, or else from a template. */
export function askForNewGame(
  catalogue: Catalogue,
  onMade: (game: string) => void,
  copy?: { title: string; rules: RuleText },
): void {
  const name = html("input", { value: copy && `My ${copy.title}`, placeholder: "My game", autofocus: true });
  name.required = true;
  const places = catalogue.folders.map((path, index): [string, string] => [String(index), path]).slice(1);
  const folder = select(places, "1", () => undefined);
  const nowhere =
    "No folder is being served, so the game is kept in the page, and Download gives you its file. " +
    "To keep games as files, start the server as: ludex web FOLDER";
  const failure = html("p", { class: "error", role: "alert" });
  const title = copy ? "Save a copy" : "New game";
  const make = html("button", { class: "primary" }, copy ? "Save" : "Create");
  const form = html(
    "form",
    {},
    html("h2", {}, title),
    !copy && html("p", { class: "quiet" }, "Start from a small game that already plays, and make it yours."),
    !copy && templateCards(catalogue),
    html("div", { class: "fields" }, field("Name", name), places.length > 0 && field("Folder", folder)),
    places.length === 0 && html("p", { class: "quiet" }, nowhere),
    failure,
    html("div", { class: "buttons" }, [button("Cancel", (): void => dialog.close()), make]),
  );
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "new-game", "aria-label": title, close: () => dialog.remove() },
    form,
  );
  const submit = async (): Promise<void> => {
    const kind = form.querySelector<HTMLInputElement>('[name="kind"]:checked')?.value ?? "";
    const place = { name: name.value, folder: places.length > 0 ? Number(folder.value) : null };
    const { game } = await ask("new", { ...place, ...(copy ? { rules: copy.rules } : { kind }) });
    dialog.close();
    onMade(game);
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    make.disabled = true;
    submit().catch((error: unknown) => {
      fill(failure, messageOf(error));
      make.disabled = false;
    });
  });
  document.body.append(dialog);
  dialog.showModal();
  name.select();
}
