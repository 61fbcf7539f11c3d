// Lays a scene out as a table with the players round it, and the viewer at the bottom.
import { type Child, classes, html } from "../dom";
import type { Board, Counter, Role, Scene, Snapshot, Zone } from "../protocol";
import { drawBoard } from "./board";
import { paint } from "./colours";
import { drawFacts } from "./facts";
import { clickable, type Marks } from "./picking";
import { drawTrack } from "./track";
import { drawZone } from "./zone";

type Edge = "bottom" | "left" | "top" | "right";

export function swatch(role: Role | undefined): HTMLElement {
  return html("i", { class: "swatch", style: `background:${paint(role?.colour ?? "grey")}` });
}

/** If so, the page can call that person "you". */
export function hasOnePerson(now: Snapshot): boolean {
  return now.roles.filter((role) => role.player === "human").length === 1;
}

/** None before the end, in a draw, or in a game for one. */
export function winnersOf(now: Snapshot): Role[] {
  const players = now.roles.filter((role) => !role.isChance);
  const best = Math.max(...players.map((role) => role.goal ?? 0));
  const winners = players.filter((role) => role.goal === best);
  return winners.length < players.length ? winners : [];
}

export function picture(board: Board, marks: Marks): SVGElement {
  return board.kind === "track" ? drawTrack(board, marks) : drawBoard(board, marks);
}

function counter({ name, value }: Counter): HTMLElement {
  return html("span", { class: "counter" }, html("span", {}, name), html("b", {}, value));
}

function nameplate(now: Snapshot, index: number, marks: Marks): Child {
  const role = now.roles[index];
  if (!role) return null;
  const player = role.player === "human" && hasOnePerson(now) ? "you" : role.player;
  const isToMove = now.peopleToMove.includes(index);
  const look = classes("nameplate", isToMove && "to-move", winnersOf(now).includes(role) && "winner");
  return html(
    "div",
    { class: look, ...clickable(role.id, role.name, marks) },
    html("span", { class: "who" }, swatch(role), html("b", {}, role.name), html("small", {}, player)),
    now.scene.counters.filter((one) => one.owner === index).map(counter),
  );
}

// From the owner's edge of the table inwards.
function rowsOf(scene: Scene, owner: number): Zone[][] {
  const zones = scene.zones.filter((zone) => zone.owner === owner && zone.row > 0);
  const rows = [...new Set(zones.map((zone) => zone.row))].sort((a, b) => a - b);
  return rows.map((row) => zones.filter((zone) => zone.row === row));
}

function seat(now: Snapshot, index: number, edge: Edge, marks: Marks): HTMLElement {
  const rows = rowsOf(now.scene, index).map((zones, row) =>
    html(
      "div",
      { class: classes("row", row === 0 && "outermost") },
      row === 0 && nameplate(now, index, marks),
      zones.map((zone) => drawZone(zone, marks, row > 0 || zones.length > 1)),
    ),
  );
  return html("div", { class: `seat ${edge}` }, rows.length > 0 ? rows : nameplate(now, index, marks));
}

// Pieces to click are small on a large table of tiles, so their tile is shown again, enlarged.
function closeUp(board: Board, marks: Marks): Child {
  const cells = board.cells.filter((cell) =>
    cell.pieces.some((piece) => marks.picking.targets.has(piece.id)),
  );
  if (board.kind !== "tiles" || cells.length !== 1) return null;
  return html("div", { class: "close-up" }, drawBoard({ ...board, cells, links: [], sides: [] }, marks));
}

function centre(now: Snapshot, edges: Map<number, Edge>, marks: Marks): HTMLElement {
  const { scene } = now;
  const zones = scene.zones.filter((zone) => zone.row === 0 || zone.owner === null);
  const inRing = new Set(edges.values()).size === 4 ? zones.filter((zone) => zone.owner !== null) : [];
  // Its owner's name is enough for a zone, unless the owner has several here.
  const titled = (zone: Zone): Zone => {
    const owner = now.roles[zone.owner ?? -1]?.name;
    const isOnly = zones.filter((other) => other.owner === zone.owner).length === 1;
    return owner === undefined ? zone : { ...zone, title: isOnly ? owner : `${owner} ${zone.title}` };
  };
  const closeUps = scene.boards.map((board) => closeUp(board, marks));
  const loose = zones.filter(
    (zone) => !inRing.includes(zone) && (zone.pieces.length > 0 || !closeUps.some(Boolean)),
  );
  const counters = scene.counters.filter((one) => one.owner === null);
  // Beside a board, long tables are left to the Facts tab.
  const facts = scene.facts.filter((table) => scene.boards.length === 0 || table.rows.length <= 8);
  const showsFacts =
    scene.boards.length > 0
      ? !scene.advised && facts.length > 1
      : scene.zones.length + scene.counters.length === 0;
  const drawn = (small: boolean): Child =>
    loose.filter((zone) => zone.small === small).map((zone) => drawZone(titled(zone), marks, true));
  const beside = [
    closeUps,
    drawn(false),
    drawn(true),
    counters.length > 0 && html("div", { class: "counters" }, counters.map(counter)),
    showsFacts && drawFacts(facts),
  ];
  const figure = (board: Board): HTMLElement =>
    html("figure", {}, picture(board, marks), board.title && html("figcaption", {}, board.title));
  const ring = inRing.map((zone) =>
    html("div", { class: edges.get(zone.owner ?? 0) }, drawZone(zone, marks, false)),
  );
  return html(
    "div",
    { class: classes("centre", scene.boards.length > 0 && "has-board", ring.length > 0 && "has-ring") },
    scene.boards.length > 0 && html("div", { class: "boards" }, scene.boards.map(figure)),
    ring.length > 0 && html("div", { class: "ring-of-zones" }, ring),
    html("div", { class: "beside" }, beside),
  );
}

// How many rows of cards and of their names the table must hold, which sets the size of a card.
function heightNeeded(scene: Scene, edges: Map<number, Edge>): string {
  const rowsAt = (wanted: Edge): Zone[][] =>
    rowsOf(scene, [...edges].find(([, edge]) => edge === wanted)?.[0] ?? -1);
  const [top, bottom] = [rowsAt("top"), rowsAt("bottom")];
  const shared = scene.zones.filter((zone) => zone.owner === null);
  const isSmall = (zones: Zone[]): boolean => zones.every((zone) => zone.small);
  const small = [...top, ...bottom].filter(isSmall).length;
  const middle = scene.boards.length > 0 ? 5 : new Set(edges.values()).size === 4 ? 2.2 : 1;
  const rows = top.length + bottom.length - small - (top.length > 0 ? 0.5 : 0) + middle;
  const large = shared.filter((zone) => !zone.small).length;
  const stacked = Math.max(0, large - 1);
  return `--rows:${rows};--small-rows:${small + shared.length - large};--stacked:${stacked}`;
}

export function drawTable(now: Snapshot, marks: Marks): HTMLElement {
  const players = now.roles.flatMap((role, index) => (role.isChance ? [] : [index]));
  const hasSeats = now.scene.zones.some((zone) => zone.owner !== null && zone.row > 0);
  const first = Math.max(0, players.indexOf(now.viewer ?? -1));
  const round: Edge[] = players.length === 4 ? ["bottom", "left", "top", "right"] : ["bottom"];
  const inTurn = [...players.slice(first), ...players.slice(0, first)];
  const edges = new Map(hasSeats ? inTurn.map((role, order) => [role, round[order] ?? "top"]) : []);
  const seatsAt = (wanted: Edge): HTMLElement =>
    html(
      "div",
      { class: `edge ${wanted}` },
      [...edges].map(([role, edge]) => edge === wanted && seat(now, role, edge, marks)),
      wanted === "top" && !hasSeats && players.map((role) => nameplate(now, role, marks)),
    );
  return html(
    "div",
    { class: "table", style: heightNeeded(now.scene, edges) },
    seatsAt("top"),
    seatsAt("left"),
    centre(now, edges, marks),
    seatsAt("right"),
    seatsAt("bottom"),
  );
}
