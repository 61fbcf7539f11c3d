import { ask, messageOf } from "../api";
import { lineChart, plotted, type Point, pointedAt } from "../chart";
import { attempt, button, type Child, classes, fill, html, refill, select, svg } from "../dom";
import type { Match } from "../match";
import type { JudgedMove, Review, Snapshot } from "../protocol";
import { swatch } from "../scene/table";

const depths: [string, string][] = [
  ["0.25", "Quick"],
  ["2", "Thorough"],
];
const mostMistakes = 6;
/** In goal points. Two searches of one position differ by as much. */
const leastLoss = 3;

function lossOf({ best, played, bestValue, playedValue }: JudgedMove): number {
  return best.move === played.move || bestValue === null || playedValue === null
    ? 0
    : bestValue - playedValue;
}

function mistakesIn({ moves }: Review): JudgedMove[] {
  const worstFirst = [...moves].sort((a, b) => lossOf(b) - lossOf(a));
  return worstFirst.filter((move) => lossOf(move) >= (move.proved ? 0.05 : leastLoss)).slice(0, mostMistakes);
}

function gradeOf(move: JudgedMove): string {
  return lossOf(move) >= 25 ? "blunder" : lossOf(move) >= 10 ? "mistake" : "slip";
}

function valuesOver({ moves, choices }: Review, now: Snapshot, role: number): Point[] {
  const points = moves.flatMap(({ step, bestValue, playedValue }) => [
    ...(bestValue === null ? [] : [{ x: step, y: bestValue }]),
    ...(playedValue === null ? [] : [{ x: step + 1, y: playedValue }]),
  ]);
  const goal = now.roles[role]?.goal;
  return moves.length === choices && goal !== undefined && goal !== null
    ? [...points, { x: now.length, y: goal }]
    : points;
}

/** After a match: how one player's prospects went, and the moves that lost most. */
export class ReviewPanel {
  private readonly players = html("div", { class: "chips", role: "group", "aria-label": "Whose moves" });
  private readonly depth = select(depths, "0.25", () => this.begin(), { "aria-label": "Depth" });
  private readonly bar = html("progress", { "aria-label": "Review" });
  private readonly toggle = button("Stop", () => (this.isThinking ? this.stop() : this.begin()));
  private readonly progress = html("div", { class: "progress" }, this.bar, this.toggle);
  private readonly findings = html("div", { class: "outcome" });
  private readonly cursor = svg("path", { class: "cursor" });
  private readonly body = html(
    "div",
    { class: "review" },
    html("div", { class: "buttons" }, this.players, this.depth),
    this.progress,
    this.findings,
  );
  private readonly excuse = html("p", { class: "quiet" });
  readonly element: Child = [this.excuse, this.body];
  /** For the Match tab, where it appears when the match is over. */
  readonly invitation: HTMLElement;

  private match: Match | null = null;
  private role = 0;
  private subject = ""; // the match and viewer that the rest is about
  private review: Review | null = null;
  private isOpen = false;
  private thinking: AbortController | null = null;

  constructor(hasBudget: boolean, open: () => void) {
    this.depth.hidden = hasBudget;
    const label = [html("b", {}, "Review this match"), html("span", {}, "See where it was won and lost")];
    this.invitation = button(label, open, { class: "invitation", hidden: true });
  }

  show(match: Match, isOpen: boolean): void {
    const { now } = match;
    const canReview = now.finished && !now.curtain;
    const subject = canReview ? [match.viewpoint, now.length].join() : "";
    const isNew = subject !== this.subject;
    const opens = isOpen && !this.isOpen;
    if (isNew) {
      this.stop();
      this.review = null;
      const isPlayer = now.roles.map((role) => !role.isChance);
      const person = now.roles.findIndex((role) => role.player === "human");
      this.role = now.seesAll ? (person >= 0 ? person : isPlayer.indexOf(true)) : (now.viewer ?? 0);
    }
    Object.assign(this, { match, subject, isOpen });
    this.invitation.hidden = this.body.hidden = !canReview;
    this.excuse.hidden = canReview;
    const later =
      "When the match is over, an agent goes through it here, and shows the moves that lost most.";
    if (isNew || opens) fill(this.excuse, now.curtain ? "Nobody's view is shown." : later);
    if (isNew || opens) this.draw();
    if (canReview && isOpen && (isNew || opens) && !this.isThinking) attempt(() => this.begin());
    if (canReview && isOpen) this.markStep(now);
  }

  stop(): void {
    this.thinking?.abort();
    this.thinking = null;
    this.drawProgress();
  }

  private get isThinking(): boolean {
    return this.thinking !== null;
  }

  // The server thinks only while it is asked, and keeps what it has found.
  private async begin(): Promise<void> {
    this.stop();
    const { match, role } = this;
    if (!match) return;
    const { signal } = (this.thinking = new AbortController());
    const request = { match: match.id, role, seconds: Number(this.depth.value) };
    try {
      for (let thinks = false; !thinks || !this.isDone; thinks = true) {
        const review = await ask("review", { ...request, thinks }, signal);
        if (signal.aborted) return;
        this.review = review;
        this.draw();
      }
      this.stop();
    } catch (error) {
      if (signal.aborted) return;
      this.stop();
      this.findings.append(html("pre", { class: "error" }, messageOf(error)));
    }
  }

  private get isDone(): boolean {
    return this.review !== null && this.review.moves.length === this.review.choices;
  }

  // Under hidden information, a player's moves are shown as that player saw the table.
  private async choose(role: number, match: Match): Promise<void> {
    if (match.now.hidden && (match.now.seesAll || match.now.viewer !== role)) return match.lookAs(role);
    this.role = role;
    this.review = null;
    this.draw();
    await this.begin();
  }

  private async showBetter(move: JudgedMove, match: Match): Promise<void> {
    if (match.now.hidden && match.now.seesAll) await match.lookAs(this.role);
    await match.suggest(move.step, move.best);
    // On a phone the table is above the panel.
    document.querySelector(".stage")?.scrollIntoView({ block: "nearest" });
  }

  private drawProgress(): void {
    const { review } = this;
    this.progress.hidden = this.isDone;
    this.body.dataset.done = String(this.isDone);
    this.bar.value = review ? review.moves.length / (review.choices || 1) : 0;
    fill(this.toggle, this.isThinking ? "Stop" : "Go on");
  }

  private draw(): void {
    const { match, review } = this;
    if (!match) return;
    const { now } = match;
    const chips = now.roles.map((role, index) => {
      const attributes = { "aria-pressed": String(index === this.role), "data-key": `role ${index}` };
      const isOffered = !role.isChance && (!now.keepsSecrets || role.player === "human");
      return isOffered && button([swatch(role), role.name], () => this.choose(index, match), attributes);
    });
    refill(this.players, chips);
    this.drawProgress();
    if (!review) {
      fill(this.findings);
      return;
    }
    const name = now.roles[this.role]?.name ?? "";
    const mistakes = mistakesIn(review);
    const agreed = review.moves.filter((move) => move.best.move === move.played.move).length;
    const unweighed = review.moves.filter((move) => move.playedValue === null).length;
    const notes = [
      `The agent would have made ${agreed} of ${review.moves.length} of these moves.`,
      unweighed > 0 && `It had no value for ${unweighed} of them.`,
      now.hidden && `Each is judged only by what ${name} knew at the time.`,
    ];
    const cards = mistakes.map((move) => this.card(move, match));
    const none = this.isDone ? `It finds no move of ${name}'s that lost much.` : "None so far.";
    refill(
      this.findings,
      html("h4", {}, `The goal that ${name} could expect`),
      this.chart(review, mistakes, match),
      html("p", { class: "quiet" }, notes.filter(Boolean).join(" ")),
      html("h4", {}, "The moves that lost most"),
      cards.length > 0 ? html("ol", { class: "mistakes" }, cards) : html("p", {}, none),
    );
    this.markStep(now);
  }

  private chart(review: Review, mistakes: JudgedMove[], match: Match): SVGElement {
    const last = match.now.length;
    const axes = { label: "The agent's value at each step", last, unit: "steps" };
    const chart = lineChart(valuesOver(review, match.now, this.role), axes);
    const dot = (move: JudgedMove): SVGElement => {
      const [cx, cy] = plotted({ x: move.step + 1, y: move.playedValue ?? 0 }, last);
      return svg("circle", { class: gradeOf(move), cx, cy, r: 4 });
    };
    chart.append(this.cursor, ...mistakes.map(dot));
    chart.addEventListener("click", (event) =>
      attempt(() => match.goTo(Math.round(pointedAt(chart, event, last)))),
    );
    return chart;
  }

  private card(move: JudgedMove, match: Match): HTMLElement {
    const { step, played, best, playedValue, bestValue, proved } = move;
    const grade = gradeOf(move);
    const line = (name: string, label: string, value: number | null): Child => [
      html("span", { class: "quiet" }, name),
      html("span", {}, label),
      html("b", {}, value?.toFixed(0)),
    ];
    return html(
      "li",
      { class: grade, "data-step": step },
      html(
        "p",
        {},
        html("b", {}, grade),
        html("span", { class: "quiet" }, `at step ${step + 1}${proved ? ", proved" : ""}`),
        html("b", { class: "loss" }, `−${lossOf(move).toFixed(lossOf(move) < 1 ? 1 : 0)}`),
      ),
      button(line("Played", played.label, playedValue), () => match.goTo(step + 1), {
        class: "played",
        "data-key": `played ${step}`,
      }),
      button(line("Better", best.label, bestValue), () => this.showBetter(move, match), {
        class: "better",
        title: "Show it on the table",
        "data-key": `better ${step}`,
      }),
    );
  }

  private markStep({ step, length }: Snapshot): void {
    const [top, bottom] = [100, 0].map((y) => plotted({ x: step, y }, length).join());
    this.cursor.setAttribute("d", `M${top ?? ""}L${bottom ?? ""}`);
    for (const card of this.findings.querySelectorAll<HTMLElement>("[data-step]")) {
      const since = step - Number(card.dataset.step);
      card.dataset.shown = classes(since === 0 && "better", since === 1 && "played");
    }
  }
}
