import { type Child, html } from "./dom";
import type { Match } from "./match";
import type { Role, Snapshot } from "./protocol";
import type { Picking } from "./scene/picking";
import { hasOnePerson } from "./scene/table";

function verdict(now: Snapshot, players: Role[]): string {
  const best = Math.max(...players.map((role) => role.goal ?? 0));
  const winners = players.filter((role) => role.goal === best);
  if (players.length === 1) return best === 100 ? "Solved." : "Game over.";
  if (winners.length === players.length) return "A draw.";
  if (winners.length === 1 && winners[0]?.player === "human" && hasOnePerson(now)) return "You win.";
  return `${winners.map((role) => role.name).join(" and ")} ${winners.length > 1 ? "win" : "wins"}.`;
}

function outcome(now: Snapshot): Child {
  const players = now.roles.filter((role) => !role.isChance);
  const hasScores = players.every((role) => role.score !== null);
  const figures = players.map((role) => `${role.name} ${(hasScores ? role.score : role.goal) ?? 0}`);
  return [
    html("b", {}, verdict(now, players)),
    ` ${hasScores ? "Scores" : "Goals"}: ${figures.join(", ")}`,
    now.result && `. ${now.result}`,
  ];
}

/** A line on how the match stands. */
export function statusOf(match: Match, picking: Picking): Child {
  const { now } = match;
  if (now.fault) return html("span", { class: "error" }, `The match breaks off: ${now.fault}`);
  if (now.over) return outcome(now);
  const last = now.log.filter((entry) => entry.step === now.step).at(-1);
  const mover = now.roles[last?.role ?? -1];
  const news = last && (mover?.isChance || last.isSentence ? "" : `${mover?.name ?? "seen"}: `) + last.words;
  const since = news && html("span", { class: "quiet" }, ` ${news}`);
  if (match.running && match.canGoOn) return [html("span", { class: "busy" }, "Playing…"), since];
  if (now.scene.moves.length === 0) return [match.canGoOn ? "Paused." : "Waiting for another player.", since];
  if (picking.picked.length > 0)
    return html("b", {}, picking.complete.length > 0 ? "Choose one." : "Now pick where it goes.");
  return [
    html("b", {}, hasOnePerson(now) ? "Your move." : `${now.roles[now.viewer ?? 0]?.name ?? ""} to move.`),
    now.scene.prompt && ` ${now.scene.prompt}`,
    since,
  ];
}
