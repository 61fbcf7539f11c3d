import { ask } from "../api";
import { button, type Child, fill, html, refill } from "../dom";
import type { Match } from "../match";
import type { Beliefs, Snapshot } from "../protocol";
import { swatch } from "../scene/table";
import { face } from "../scene/zone";

function percent(probability: number): string {
  return probability < 0.005 ? "<1%" : `${(100 * probability).toFixed(0)}%`;
}

function place({ title, owner, holdsPieces, chances }: Beliefs["places"][number], now: Snapshot): Child {
  const heading = html("h4", {}, owner === null ? title : `${now.roles[owner]?.name ?? ""}'s ${title}`);
  const items = chances.map(({ piece, probability }) =>
    html(
      "li",
      {
        title: piece.name,
        "aria-label": `${piece.name} ${percent(probability)}`,
        style: `--share:${100 * probability}%`,
      },
      holdsPieces && piece.shape !== "text" ? face(piece) : html("span", { class: "word" }, piece.name),
      html("span", { class: "bar" }, percent(probability)),
    ),
  );
  return [heading, html("ul", { class: "chances" }, items)];
}

function report(beliefs: Beliefs, now: Snapshot): Child {
  const name = now.roles[beliefs.role]?.name ?? "";
  if (!beliefs.found) return html("p", {}, `No history that fits all that ${name} saw was found in time.`);
  const remarks = [
    `At step ${now.step}.`,
    beliefs.guessed && `This is what ${name} can have worked out, averaged over what ${name} may be holding.`,
    !beliefs.exact && "The odds come from a sample.",
    beliefs.places.length === 0 && `${name} is in no doubt.`,
  ];
  // What is thought of the viewer's own things comes first.
  const isOwn = (owner: number | null): number => Number(owner !== null && owner === now.viewer);
  const places = [...beliefs.places].sort((a, b) => isOwn(b.owner) - isOwn(a.owner));
  return [
    html("h3", {}, `What ${name} believes`),
    html("p", { class: "quiet" }, remarks.filter(Boolean).join(" ")),
    places.map((one) => place(one, now)),
  ];
}

/** What a role of the user's choosing believes of the hidden facts. */
export class BeliefPanel {
  private readonly buttons = html("div", { class: "buttons" });
  private readonly answer = html("div", { class: "beliefs" });
  readonly element = html("section", { hidden: true }, html("h3", {}, "Beliefs"), this.buttons, this.answer);
  private about = "";

  show(match: Match): void {
    const { now } = match;
    const about = [match.viewpoint, now.step, now.length].join();
    if (about !== this.about) fill(this.answer);
    this.about = about;
    this.element.hidden = !now.hidden || now.curtain;
    const buttons = now.roles.map(
      (role, index) =>
        !role.isChance &&
        button([swatch(role), role.name], () => this.find(match, index), { "data-key": role.id }),
    );
    refill(this.buttons, buttons);
  }

  private async find(match: Match, role: number): Promise<void> {
    const [about, now] = [this.about, match.now];
    fill(this.answer, html("p", { class: "busy" }, "Working it out…"));
    const beliefs = await ask("beliefs", { match: match.id, role }).finally(() => {
      if (about === this.about) fill(this.answer);
    });
    if (about === this.about) fill(this.answer, report(beliefs, now));
  }
}
