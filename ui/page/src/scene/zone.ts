import { type Child, classes, html } from "../dom";
import type { Piece, Zone } from "../protocol";
import { paint } from "./colours";
import { clickable, type Marks } from "./picking";
import { pieceIcon } from "./piece";

const mostShown = 24;

function playingCard(piece: Piece): HTMLElement {
  const suit = /[♠♥♦♣]$/.exec(piece.label)?.[0] ?? "";
  const rank = piece.label.slice(0, piece.label.length - suit.length);
  const pip = suit && suit + "\uFE0E";
  const isCourt = suit !== "" && /^[JQK]$/.test(rank);
  const index = (corner: string): HTMLElement =>
    html("span", { class: `index ${corner}` }, html("b", {}, rank), pip);
  return html(
    "div",
    { class: "card playing", style: `color:${paint(piece.colour, "#25272c")}` },
    index("top"),
    html("span", { class: classes("pip", isCourt && "court") }, isCourt && html("b", {}, rank), pip || rank),
    index("bottom"),
  );
}

function card(piece: Piece): HTMLElement {
  const art = piece.emblems.map((emblem) => pieceIcon(emblem));
  const isPlain = art.length === 0 && !piece.text;
  return html(
    "div",
    { class: classes("card printed", isPlain && "plain"), style: `--tint:${paint(piece.colour, "#c9bfa6")}` },
    html("span", { class: "name" }, piece.label),
    !isPlain && html("span", { class: "art" }, art),
    piece.text && html("span", { class: "print" }, piece.text),
    piece.cost && html("span", { class: "cost" }, piece.cost),
    piece.badge && html("span", { class: "badge" }, piece.badge),
  );
}

/** A piece as it looks off the board. */
export function face(piece: Piece): HTMLElement {
  if (piece.shape === "playing_card") return playingCard(piece);
  if (piece.shape === "card") return card(piece);
  return html("div", { class: classes("token", piece.shape) }, pieceIcon(piece));
}

function slot(piece: Piece, tally: number, marks: Marks): HTMLElement {
  const words = [piece.name, piece.badge, piece.text, ...piece.notes, piece.turned && "turned"].filter(
    Boolean,
  );
  const name = words.join(", ") + (tally > 1 ? `, ${tally} of them` : "");
  const look = classes("held", piece.turned && "turned", marks.arrived.has(piece.id) && "arrived");
  return html(
    "div",
    { class: classes("slot", piece.turned && "wide") },
    html(
      "div",
      { class: look, title: name, role: "img", "aria-label": name, ...clickable(piece.id, name, marks) },
      face(piece),
      tally > 1 && html("span", { class: "tally" }, `×${tally}`),
      html(
        "span",
        { class: "notes" },
        piece.notes.map((note) => html("span", {}, note)),
      ),
    ),
  );
}

function backs({ faceDown, ofDice }: Zone): Child {
  const back = (): HTMLElement => html("div", { class: ofDice ? "unknown-die" : "card back" }, ofDice && "?");
  return Array.from({ length: Math.min(faceDown, mostShown) }, () =>
    html("div", { class: classes("slot", !ofDice && "face-down") }, html("div", { class: "held" }, back())),
  );
}

export function drawZone(zone: Zone, marks: Marks, titled: boolean): HTMLElement {
  const total = zone.pieces.reduce((sum, piece) => sum + piece.count, 0);
  const isTallied = zone.small || total > mostShown;
  const slots = zone.pieces.map((piece) =>
    isTallied
      ? slot(piece, piece.count, marks)
      : Array.from({ length: piece.count }, () => slot(piece, 1, marks)),
  );
  const hasChoice = zone.pieces.some((piece) => marks.picking.targets.has(piece.id));
  const name = zone.title + (zone.faceDown > 0 ? `, ${zone.faceDown} face down` : "");
  const look = classes(
    "zone",
    zone.small && "small",
    hasChoice && "choosing",
    total + zone.faceDown === 0 && "empty",
  );
  return html(
    "div",
    { class: look, role: "group", "aria-label": name, ...clickable(zone.id, name, marks) },
    titled && html("span", { class: "zone-title" }, zone.title),
    html("div", { class: "slots" }, slots, backs(zone)),
    total > 0 && zone.faceDown > 0 && html("span", { class: "remark" }, `you know ${total} of these`),
  );
}
