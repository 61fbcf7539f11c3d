import { type Child, html } from "./dom";
import type { Match } from "./match";
import type { Snapshot } from "./protocol";
import type { Picking } from "./scene/picking";
import { hasOnePerson, winnersOf } from "./scene/table";

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function verdict(now: Snapshot): string {
  const players = now.roles.filter((role) => !role.isChance);
  const winners = winnersOf(now);
  if (players.length === 1) return players[0]?.goal === 100 ? "Solved." : "Game over.";
  if (winners.length === 0) return "A draw.";
  if (winners.length === 1 && winners[0]?.player === "human" && hasOnePerson(now)) return "You win.";
  return capital(`${winners.map((role) => role.name).join(" and ")} ${winners.length > 1 ? "win" : "wins"}.`);
}

function figures(now: Snapshot): string {
  const players = now.roles.filter((role) => !role.isChance);
  const hasScores = players.every((role) => role.score !== null);
  const each = players.map((role) => `${role.name} ${(hasScores ? role.score : role.goal) ?? 0}`);
  return `${hasScores ? "Scores" : "Goals"}: ${each.join(", ")}.`;
}

// What has happened since the viewer last moved, the latest first, since only so much will fit.
function news({ log, roles, step, viewer }: Snapshot): Child {
  const most = 4;
  const latest = log.filter((entry) => entry.step <= step).slice(-most);
  const isOld = (entry: Snapshot["log"][number]): boolean =>
    entry.step < step && viewer !== null && entry.role === viewer;
  const own = latest.reverse().findIndex((entry, index) => index > 0 && isOld(entry));
  return latest.slice(0, own < 0 ? most : own).map(({ role, words, isSentence }) => {
    const mover = roles[role ?? -1];
    const opening = !mover ? "Seen:" : mover.isChance ? "Chance:" : `${capital(mover.name)} played`;
    return html("span", {}, isSentence ? words : `${opening} ${words}.`);
  });
}

// For a rule file that has no prompt.
function usualPrompt({ moves }: Picking): string {
  if (moves.some((move) => move.clicks.length > 1)) return "Pick a piece, and then where it goes.";
  return moves.some((move) => move.clicks.length > 0) ? "Pick a place on the table." : "Choose a move.";
}

function nextClick({ complete, targets }: Picking): string {
  if (complete.some((move) => move.preview?.shape === "tile")) return "Choose how it lies.";
  if (complete.length > 0) return "Choose one.";
  return [...targets.keys()].every((id) => id.startsWith("cell "))
    ? "Now pick where it goes."
    : "Now pick its target.";
}

function headline(match: Match, picking: Picking): Child {
  const { now } = match;
  if (now.fault) return html("span", { class: "error" }, `The match breaks off: ${now.fault}`);
  if (now.over) return [html("b", {}, verdict(now)), ` ${now.result}`];
  if (match.running && match.canGoOn) return html("span", { class: "busy" }, "Playing…");
  if (now.scene.moves.length === 0) return match.canGoOn ? "Paused." : "Waiting for another player.";
  if (picking.picked.length > 0) return html("b", {}, nextClick(picking));
  const mover = hasOnePerson(now) ? "Your move." : `${capital(now.roles[now.viewer ?? 0]?.name ?? "")} to move.`;
  return [html("b", {}, mover), ` ${now.scene.prompt || usualPrompt(picking)}`];
}

/** What to do now. What has just happened has a line of its own, so that it does not read as an order. */
export function statusOf(match: Match, picking: Picking): Child {
  const { now } = match;
  return [
    html("p", { class: "headline" }, headline(match, picking)),
    html("p", { class: "news" }, now.over ? figures(now) : news(now)),
  ];
}
