import { button, field, fill, html, select } from "../dom";
import type { Catalogue } from "../project/protocol";
import type { GameFacts, Seating } from "../protocol";
import { remember, remembered } from "../remembered";

const times = [0.1, 0.25, 0.5, 1, 2, 5, 15];
const paces: [string, string][] = [
  ["1400", "Slow"],
  ["700", "Steady"],
  ["250", "Brisk"],
  ["0", "No pauses"],
];

/** Who plays the next match, and how. */
export class SetupForm {
  private readonly seatFields = html("div", { class: "fields" });
  private readonly paceField = select(paces, remembered("pace") ?? "700", (pace) => remember("pace", pace), {
    "data-pace": true,
  });
  private readonly pending = html("p", { class: "warning", hidden: true }, "That takes effect with New match.");
  private readonly secondsField = select(
    times.map((time) => [String(time), `${time} s a move`]),
    "0.5",
    (time) => (this.seating.seconds = Number(time)),
  );
  readonly element: HTMLElement;
  /** If it is replaced, `fit` shows it. */
  seating: Seating;

  constructor(catalogue: Catalogue, parameters: HTMLElement, restart: () => unknown) {
    this.seating = { seats: [], setups: { ...catalogue.setups }, seconds: Number(this.secondsField.value) };
    const others = [
      !catalogue.hasBudget && field("Thinking time", this.secondsField),
      field("Pace", this.paceField),
    ];
    this.element = html(
      "section",
      { class: "setup" },
      this.seatFields,
      html("div", { class: "fields" }, others),
      parameters,
      html("div", { class: "fields" }, button("New match", restart, { class: "primary", title: "F2" })),
      this.pending,
    );
    for (const later of [this.seatFields, this.secondsField])
      later.addEventListener("change", () => (this.pending.hidden = false));
  }

  /** In milliseconds, for which a step stays in sight. */
  get pace(): number {
    return Number(this.paceField.value);
  }

  /** Keeps the choices that still make sense for the game. */
  fit(game: GameFacts): void {
    const { seating } = this;
    this.pending.hidden = true;
    this.secondsField.value = String(seating.seconds);
    const players = ["human", ...game.agents];
    seating.seats = game.players.map((_, seat) => {
      const chosen = seating.seats[seat] ?? "";
      return players.includes(chosen) ? chosen : seat === 0 ? "human" : (game.agents[0] ?? "human");
    });
    const lists = new Map(
      Object.entries(seating.setups).filter(
        ([role, list]) => game.players.includes(role) && game.lists.includes(list),
      ),
    );
    seating.setups = Object.fromEntries(lists);
    const bring = (role: string, list: string): void => {
      if (list) lists.set(role, list);
      else lists.delete(role);
      seating.setups = Object.fromEntries(lists);
    };
    const asOptions = (names: string[]): [string, string][] => names.map((name) => [name, name]);
    const fieldsFor = (role: string, seat: number): HTMLElement[] => {
      const choose = (player: string): string => (seating.seats[seat] = player);
      const player = field(
        role,
        select(asOptions(players), seating.seats[seat] ?? "", choose, { "data-seat": seat }),
      );
      if (game.lists.length === 0) return [player];
      const options: [string, string][] = [["", "any list"], ...asOptions(game.lists)];
      return [
        player,
        field(
          `${role} brings`,
          select(options, lists.get(role) ?? "", (list) => bring(role, list)),
        ),
      ];
    };
    fill(this.seatFields, game.players.map(fieldsFor));
  }
}
