import { type Child, classes, html } from "../dom";
import type { Match } from "../match";
import type { Candidate, Snapshot, Thought } from "../protocol";
import { swatch } from "../scene/table";

const mostMoves = 12;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function candidates(thought: Thought): Child {
  const rank = (move: Candidate): number[] => [
    Number(move.move === thought.move),
    move.visits,
    move.value ?? move.probability ?? -1,
  ];
  const moves = [...thought.moves].sort(
    (a, b) =>
      rank(b)
        .map((key, index) => key - (rank(a)[index] ?? 0))
        .find(Boolean) ?? 0,
  );
  const mixes = moves.some((move) => move.probability !== null);
  // An agent that plays by odds may have no values.
  const hasValues = !mixes || moves.some((move) => move.value !== null);
  const bar = (share: number, ...text: Child[]): HTMLElement =>
    html("td", { class: "bar", style: `--share:${share}%` }, text);
  const row = (move: Candidate): HTMLElement => {
    const odds = 100 * (move.probability ?? 0);
    return html(
      "tr",
      { class: classes(move.move === thought.move && "chosen") },
      html("th", { scope: "row" }, move.label),
      hasValues
        ? [
            bar(move.value ?? 0, move.value?.toFixed(1), move.proved && " ✓"),
            html("td", {}, compact.format(move.visits)),
            mixes && html("td", {}, `${odds.toFixed(0)}%`),
          ]
        : bar(odds, `${odds.toFixed(0)}%`),
    );
  };
  const headings = ["Move", ...(hasValues ? ["Value", "Visits"] : []), ...(mixes ? ["Played"] : [])];
  return (
    moves.length > 0 && [
      html(
        "table",
        { class: "candidates" },
        html(
          "thead",
          {},
          html(
            "tr",
            {},
            headings.map((heading) => html("th", { scope: "col" }, heading)),
          ),
        ),
        html("tbody", {}, moves.slice(0, mostMoves).map(row)),
      ),
      moves.length > mostMoves &&
        html(
          "details",
          {},
          html("summary", {}, `${moves.length - mostMoves} more`),
          html("table", { class: "candidates" }, html("tbody", {}, moves.slice(mostMoves, 500).map(row))),
        ),
    ]
  );
}

function report(thought: Thought, now: Snapshot): HTMLElement {
  const role = now.roles[thought.role];
  const name = role?.name ?? "";
  const figures = [
    thought.value !== null && `value ${thought.value.toFixed(1)}${thought.solved ? ", proved" : ""}`,
    thought.playouts > 0 && `${compact.format(thought.playouts)} playouts`,
    thought.nodes > 0 && `${compact.format(thought.nodes)} nodes`,
    `${thought.seconds.toFixed(2)} s`,
  ];
  const line = thought.mainLine
    .filter((step) => step.words !== "noop")
    .map((step) => html("li", {}, swatch(now.roles[step.role]), step.words));
  return html(
    "section",
    { class: "thought" },
    html(
      "h3",
      {},
      swatch(role),
      thought.step === null ? `Hint for ${name}: ` : `${name} chose `,
      thought.label,
    ),
    html("p", { class: "quiet" }, figures.filter(Boolean).join(" · ")),
    thought.note && html("p", { class: "quiet" }, thought.note),
    candidates(thought),
    line.length > 0 && [html("h4", {}, "Main line"), html("ol", { class: "line" }, line)],
  );
}

/** The hint, if there is one, and what each agent last thought. */
export function drawThoughts({ now, hint }: Match): Child {
  const thoughts = [...(hint ? [hint] : []), ...now.thoughts];
  const excuse = now.keepsSecrets
    ? "The other players' thoughts would give their secrets away, so they are kept until you reveal the finished match. Hint thinks with what you know."
    : thoughts.length === 0 &&
      "An agent's values appear here once it has moved. Hint thinks about any position.";
  return [thoughts.map((thought) => report(thought, now)), excuse && html("p", { class: "quiet" }, excuse)];
}
