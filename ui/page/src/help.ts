import { button, type Child, html } from "./dom";
import type { Snapshot } from "./protocol";

const keys = [
  ["Arrows, Enter, Esc", "choose something, click it, take the clicks back"],
  ["Space", "pass, or the like"],
  ["/  u  h", "type a move, undo, hint"],
  ["[  ]  Home  End  p", "step through the match, play or pause"],
  ["+  -  0", "zoom in, out, to the whole board"],
];

/** Nothing if the rule file does not say. */
export function howToPlay({ caption }: Snapshot): Child {
  return caption.description && [html("h4", {}, "How to play"), html("p", {}, caption.description)];
}

export function showHelp(now: Snapshot): void {
  if (document.querySelector("dialog.help")) return;
  const { phase } = now.scene;
  const rows = keys.map(([key, effect]) =>
    html("tr", {}, html("th", { scope: "row" }, html("kbd", {}, key)), html("td", {}, effect)),
  );
  const dialog: HTMLDialogElement = html(
    "dialog",
    { class: "help", "aria-label": "How to play", close: () => dialog.remove() },
    now.caption.name && html("h2", {}, now.caption.name),
    howToPlay(now) || html("p", {}, "The rule file does not say how to play."),
    phase.description && [html("h4", {}, phase.name || "Now"), html("p", {}, phase.description)],
    html("div", { class: "keys" }, html("h4", {}, "Keys"), html("table", {}, html("tbody", {}, rows))),
    button("Close", () => dialog.close(), { class: "primary" }),
  );
  // The keys must not reach the match behind it.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  document.body.appendChild(dialog).showModal();
}
