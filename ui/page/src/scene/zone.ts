import { type Child, classes, html } from "../dom";
import type { Piece, Zone } from "../protocol";
import { paint } from "./colours";
import { movable } from "./motion";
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

function tint(piece: Piece): string {
  return `--tint:${paint(piece.colour, "#c9bfa6")}`;
}

function card(piece: Piece): HTMLElement {
  const art = piece.emblems.map((emblem) => pieceIcon(emblem));
  const isPlain = art.length === 0 && !piece.text;
  return html(
    "div",
    { class: classes("card printed", isPlain && "plain"), style: tint(piece) },
    html("span", { class: "name" }, piece.label),
    !isPlain && html("span", { class: "art" }, art),
    piece.text && html("span", { class: "print" }, piece.text),
    piece.cost && html("span", { class: "cost" }, piece.cost),
    piece.badge && html("span", { class: "badge" }, piece.badge),
  );
}

// A printed card could not be read at a small size, so its name stands for it.
function chip(piece: Piece, tally: number): HTMLElement {
  const count = tally > 1 && html("b", {}, `×${tally}`);
  return html("div", { class: "chip", style: tint(piece) }, html("span", {}, piece.label), count);
}

/** A piece as it looks off the board. */
export function face(piece: Piece): HTMLElement {
  if (piece.shape === "playing_card") return playingCard(piece);
  if (piece.shape === "card") return card(piece);
  return html("div", { class: classes("token", piece.shape) }, pieceIcon(piece));
}

function slot(zone: Zone, piece: Piece, copy: number, tally: number, marks: Marks): HTMLElement {
  const words = [piece.name, piece.badge, piece.text, ...piece.notes, piece.turned && "turned"];
  const name = words.filter(Boolean).join(", ") + (tally > 1 ? `, ${tally} of them` : "");
  const isChip = zone.small && piece.shape === "card";
  const attributes = {
    class: classes("held", piece.turned && "turned"),
    role: "img",
    "aria-label": name,
    title: name,
    ...movable(`${piece.id} ${copy}`, zone.id, piece, tally),
    ...clickable(piece.id, name, marks),
  };
  const notes = piece.notes.map((note) => html("span", {}, note));
  return html(
    "div",
    { class: "slot" },
    html(
      "div",
      attributes,
      isChip ? chip(piece, tally) : [face(piece), tally > 1 && html("span", { class: "tally" }, `×${tally}`)],
      notes.length > 0 && html("span", { class: "notes" }, notes),
    ),
  );
}

function backs({ id, faceDown, ofDice, small }: Zone): Child {
  const hold = (copy: number, count: number, back: HTMLElement): HTMLElement =>
    html(
      "div",
      { class: classes("slot", !ofDice && !small && "face-down") },
      html("div", { class: "held", ...movable(`${id} back ${copy}`, id, null, count) }, back),
    );
  if (small) return faceDown > 0 && hold(0, faceDown, html("div", { class: "chip back" }, `${faceDown} unseen`));
  return Array.from({ length: Math.min(faceDown, mostShown) }, (_, copy) =>
    hold(copy, 1, html("div", { class: ofDice ? "unknown-die" : "card back" }, ofDice && "?")),
  );
}

export function drawZone(zone: Zone, marks: Marks, titled: boolean): HTMLElement {
  const total = zone.pieces.reduce((sum, piece) => sum + piece.count, 0);
  const isTallied = zone.small || total > mostShown;
  const slots = zone.pieces.map((piece) =>
    isTallied
      ? slot(zone, piece, 0, piece.count, marks)
      : Array.from({ length: piece.count }, (_, copy) => slot(zone, piece, copy, 1, marks)),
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
    !zone.small && total > 0 && zone.faceDown > 0 && html("span", { class: "remark" }, `${total} known`),
  );
}
