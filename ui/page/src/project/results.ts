// What the lab shows of each command's result.
import { lineChart } from "../chart";
import { button, type Child, html } from "../dom";
import type { BalanceResult, Place, Reason, Results, TestReason } from "./protocol";
import { drawReasons } from "./reasons";

const count = new Intl.NumberFormat("en");

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

function figure(value: string, name: string): HTMLElement {
  return html("div", { class: "figure" }, html("b", {}, value), html("span", {}, name));
}

/** A share from 0 to 1 as a bar, with its 95% interval and a tick at what would be even. */
function meter(
  name: string,
  text: string,
  share: number,
  [low, high]: [number, number],
  even?: number,
): Child {
  const style = `--share:${share};--low:${low};--high:${high};--even:${even ?? 0}`;
  const bar = html("span", { class: "gauge", style }, html("i"), even !== undefined && html("u"));
  return html("div", { class: "meter" }, html("span", {}, name), bar, html("b", {}, text));
}

function asReason({ kind, holds, summary, file, line, because }: TestReason): Reason {
  const verdict = kind === "condition" ? holds : null;
  return {
    holds: verdict,
    text: summary,
    file: file ?? "",
    line: line ?? null,
    because: because.map(asReason),
  };
}

export function drawTests(result: Results["test"], show: ((place: Place) => void) | null): Child {
  const { passed, failed, tests } = result;
  if (tests.length === 0) {
    const help = html("a", { href: "tests.html", target: "_blank" }, "How to write one ↗");
    return html("p", {}, "These rules have no tests. ", help);
  }
  const item = (test: (typeof tests)[number]): HTMLElement =>
    html(
      "li",
      { class: test.passed ? "passed" : "failed" },
      show ? button(test.name, () => show(test), { class: "link" }) : test.name,
      !test.passed &&
        html(
          "div",
          { class: "reasons" },
          html("p", { class: "error" }, test.message),
          drawReasons((test.because ?? []).map(asReason), show),
        ),
    );
  const failedFirst = [...tests].sort((a, b) => Number(a.passed) - Number(b.passed));
  return [
    html("p", { class: failed > 0 ? "verdict no" : "verdict yes" }, `${passed} passed, ${failed} failed`),
    html("ul", { class: "tests" }, failedFirst.map(item)),
  ];
}

function drawVariant({ games, draw_rate: draws, mean_turns: turns, seats, findings }: BalanceResult): Child {
  const seat = (one: (typeof seats)[number]): Child => {
    const { role, win_share: wins, mean_goal: goal } = one;
    if (wins !== null)
      return meter(
        role,
        `${draws ? "scores" : "wins"} ${percent(wins)}`,
        wins,
        one.win_share_interval ?? [wins, wins],
        1 / seats.length,
      );
    const [low, high] = one.mean_goal_interval ?? [goal, goal];
    return meter(role, `goal ${goal.toFixed(0)}`, goal / 100, [low / 100, high / 100]);
  };
  const items = findings.map((finding) => html("li", {}, finding));
  return [
    html(
      "div",
      { class: "figures" },
      figure(count.format(games), "matches"),
      turns !== null && figure(turns.toFixed(0), "turns a match"),
      draws !== null && figure(percent(draws), "draws"),
    ),
    seats.map(seat),
    Boolean(draws) && html("p", { class: "quiet" }, "A draw is split among those who share it."),
    html("ul", { class: "findings" }, items),
  ];
}

export function drawBalance(result: Results["balance"], report: Child): Child {
  const variants = result.variants?.map((variant) => [
    html("h4", {}, `${result.parameter ?? ""} = ${variant.value}`),
    drawVariant(variant),
  ]);
  const notes = result.notes.map((note) => html("p", { class: "quiet" }, note));
  return [variants ?? drawVariant(result), notes, report];
}

export function drawTraining(
  result: Results["train"],
  play: ((agent: string) => unknown) | null,
  more: Child,
): Child {
  const { score, low, high, games, trusted } = result.against_auto;
  const points = result.curve.map((point) => ({ x: point.games, y: point.mean_goal }));
  const verdict = trusted
    ? `With the network, auto scored ${score.toFixed(0)}% against itself without, in ${games} games.`
    : `In ${games} games the network showed no sure gain, so auto does without it. Train again to go on.`;
  const offer = (label: string, agent: string, isFirst: boolean): Child =>
    play && button(label, () => play(agent), { class: isFirst && "primary" });
  return [
    html(
      "div",
      { class: "figures" },
      figure(count.format(result.games_in_all), "games learned from"),
      figure(`${score.toFixed(0)}%`, "against plain auto"),
    ),
    meter("score", `${low.toFixed(0)} to ${high.toFixed(0)}%`, score / 100, [low / 100, high / 100], 0.5),
    result.games === 0 &&
      html("p", { class: "warning" }, "The time was too short to finish a game. Train for longer."),
    result.kept_the_start && html("p", {}, "The network that it started from was the better, so that is kept."),
    html("p", {}, verdict),
    points.length > 1 && [
      html("h4", {}, "How its earlier selves do against it"),
      lineChart(points, {
        label: "The mean goal of earlier networks against the last",
        last: points.at(-1)?.x ?? 1,
        unit: "games",
      }),
    ],
    html(
      "div",
      { class: "buttons" },
      trusted && offer("Play against it", "auto:net=trained", true),
      offer("Play the network alone", "policy:net=trained", !trusted),
      more,
    ),
    html("p", { class: "quiet" }, `The network is in ${result.output}`),
  ];
}
