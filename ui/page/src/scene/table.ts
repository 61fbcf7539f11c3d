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
  const look = classes("nameplate", now.peopleToMove.includes(index) && "to-move");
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
  const showsFacts =
    scene.boards.length > 0
      ? !scene.advised && scene.facts.length > 1
      : scene.zones.length + scene.counters.length === 0;
  const beside = [
    closeUps,
    loose.map((zone) => drawZone(titled(zone), marks, true)),
    counters.length > 0 && html("div", { class: "counters" }, counters.map(counter)),
    showsFacts && drawFacts(scene.facts),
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

// How many cards' heights the table must hold, which sets their size.
function heightInCards(scene: Scene, edges: Map<number, Edge>): number {
  const heightAt = (wanted: Edge): number => {
    const owner = [...edges].find(([, edge]) => edge === wanted)?.[0] ?? -1;
    const heights = rowsOf(scene, owner).map((zones, row) =>
      zones.every((zone) => zone.small) || (wanted === "top" && row === 0) ? 0.66 : 1.1,
    );
    return heights.reduce((sum, height) => sum + height, 0);
  };
  const middle = scene.boards.length > 0 ? 6 : new Set(edges.values()).size === 4 ? 2.7 : 1.2;
  return heightAt("top") + middle + heightAt("bottom");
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
    { class: "table", style: `--cards-high:${heightInCards(now.scene, edges)}` },
    seatsAt("top"),
    seatsAt("left"),
    centre(now, edges, marks),
    seatsAt("right"),
    seatsAt("bottom"),
  );
}
