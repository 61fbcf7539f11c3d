import { button, field, fill, html, select } from "../dom";
import type { Catalogue, GameFacts, Seating } from "../protocol";

const times = [0.1, 0.25, 0.5, 1, 2, 5, 15];
const paces: [string, string][] = [
  ["1400", "Slow"],
  ["700", "Steady"],
  ["250", "Brisk"],
  ["0", "No pauses"],
];

function parseParameters(text: string): Record<string, string> {
  const settings = text
    .replace(/\s*=\s*/g, "=")
    .split(/[\s,;]+/)
    .filter(Boolean);
  return Object.fromEntries(
    settings.map((setting) => {
      const [name, value, extra] = setting.split("=");
      if (!name || !value || extra !== undefined)
        throw new Error(`Write a parameter as name=value, not ${setting}`);
      return [name, value];
    }),
  );
}

export function formatParameters(parameters: Record<string, string>): string {
  return Object.entries(parameters)
    .map((setting) => setting.join("="))
    .join(" ");
}

/** Who plays the next match, and how. */
export class SetupForm {
  private readonly seatFields = html("div", { class: "fields" });
  private readonly parameterField = html("input", { placeholder: "size=9", spellcheck: "false" });
  private readonly paceField = select(paces, "700", () => undefined);
  private readonly secondsField = select(
    times.map((time) => [String(time), `${time} s a move`]),
    "0.5",
    (time) => (this.seating.seconds = Number(time)),
  );
  readonly element: HTMLElement;
  /** If it is replaced, `fit` shows it. */
  seating: Seating;

  constructor(catalogue: Catalogue, parameters: Record<string, string>, restart: () => unknown) {
    this.seating = { seats: [], setups: { ...catalogue.setups }, seconds: Number(this.secondsField.value) };
    this.parameters = parameters;
    const others = [
      !catalogue.hasBudget && field("Thinking time", this.secondsField),
      field("Pace", this.paceField),
      field("Parameters", this.parameterField),
      button("New match", restart, { class: "primary", title: "F2" }),
    ];
    this.element = html(
      "section",
      { class: "setup" },
      this.seatFields,
      html("div", { class: "fields" }, others),
    );
  }

  /** In milliseconds, for which a step stays in sight. */
  get pace(): number {
    return Number(this.paceField.value);
  }

  /** Throws if they are miswritten. */
  get parameters(): Record<string, string> {
    return parseParameters(this.parameterField.value);
  }

  set parameters(parameters: Record<string, string>) {
    this.parameterField.value = formatParameters(parameters);
  }

  /** Keeps the choices that still make sense for the game. */
  fit(game: GameFacts): void {
    const { seating } = this;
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
