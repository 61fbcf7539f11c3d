// Holds Ludex to Gamemaster's own interpreter along random matches: as files, and as `serve` receives them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import { Player } from "./servers";

type Term = string | Term[];

/** The harness's functions, which run without access to files or the network. */
interface Epilog {
  readdata(text: string): Term[];
  grind(term: Term): string;
  definemorerules(library: Term[], rules: Term[]): Term[];
  findroles(library: Term[]): string[];
  findinits(library: Term[]): Term[];
  findcontrol(state: Term[], library: Term[]): string;
  findlegals(state: Term[], library: Term[]): Term[];
  findterminalp(state: Term[], library: Term[]): boolean;
  findreward(role: string, state: Term[], library: Term[]): string;
  simulate(move: Term, state: Term[], library: Term[]): Term[];
}

/** A state, with the fields of `ludex replay --json`. */
interface Position {
  state: string[];
  terminal: boolean;
  legal?: Record<string, string[]>;
  goals?: Record<string, number>;
}

interface Match {
  positions: Position[];
  steps: { role: string; legal: Term[]; move: Term }[];
}

const origin = "http://manager.invalid";
const mostSteps = 200;

function kif(term: Term): string {
  return typeof term === "string" ? term.toLowerCase() : `(${term.map(kif).join(" ")})`;
}

function sorted(terms: Term[]): string[] {
  return [...new Set(terms.map(kif))].sort();
}

/** A game's page holds the rules that the manager judges by, and those that it sends. */
function rulesIn(page: string, id: "library" | "ruleset"): string {
  return new RegExp(`<textarea id='${id}'[^>]*>([^]*?)</textarea>`).exec(page)?.[1] ?? "";
}

export class Comparison {
  private readonly folder = mkdtempSync(join(tmpdir(), "ludex-gamemaster-"));
  private readonly epilog: Epilog;
  private seed = 1;

  constructor(
    private readonly ludex: string,
    private readonly harness: string,
    private readonly player: Player,
  ) {
    const context = createContext();
    for (const script of ["epilog.js", "general.js"])
      runInContext(readFileSync(join(harness, "vendor", script), "utf8"), context);
    this.epilog = context as Epilog;
  }

  static startPlayer(ludex: string): Promise<Player> {
    return Player.start(ludex, ["--allow-origin", origin, "--agent", "random", "--engine", "relational"]);
  }

  /** Throws at the first difference, and otherwise returns the number of states compared. */
  async run(game: string, count: number): Promise<number> {
    const page = readFileSync(join(this.harness, "games/roster", `${game}.html`), "utf8");
    const library = this.epilog.definemorerules([], this.epilog.readdata(rulesIn(page, "library")));
    const file = join(this.folder, `${game}.hrf`);
    writeFileSync(file, rulesIn(page, "ruleset"));
    this.command("check", file, "--matches", "0");
    this.seed = 1;
    const matches = Array.from({ length: count }, () => this.playAtRandom(library));
    for (const match of matches) this.replay(file, match);
    if (matches[0]) await this.serve(rulesIn(page, "ruleset"), matches[0]);
    return matches.reduce((sum, match) => sum + match.positions.length, 0);
  }

  close(): void {
    rmSync(this.folder, { recursive: true });
  }

  private command(...words: string[]): string {
    const { status, stdout, stderr } = spawnSync(this.ludex, words, { encoding: "utf8", maxBuffer: 2 ** 30 });
    if (status !== 0) throw new Error(stderr || stdout);
    return stdout;
  }

  private playAtRandom(library: Term[]): Match {
    const { epilog } = this;
    const match: Match = { positions: [], steps: [] };
    let state = epilog.findinits(library);
    while (!epilog.findterminalp(state, library)) {
      const role = epilog.findcontrol(state, library);
      const legal = epilog.findlegals(state, library);
      match.positions.push({ state: sorted(state), terminal: false, legal: { [kif(role)]: sorted(legal) } });
      this.seed = (this.seed * 48271) % 2147483647;
      const move = legal[this.seed % legal.length];
      if (move === undefined || match.steps.length === mostSteps) return match;
      match.steps.push({ role, legal, move });
      state = epilog.simulate(move, state, library);
    }
    const goalOf = (role: string) => [kif(role), Number(epilog.findreward(role, state, library))] as const;
    const goals = Object.fromEntries(epilog.findroles(library).map(goalOf));
    match.positions.push({ state: sorted(state), terminal: true, goals });
    return match;
  }

  private replay(file: string, match: Match): void {
    const moves = join(this.folder, "match.moves");
    writeFileSync(moves, match.steps.map(({ move }) => `(${kif(move)})\n`).join(""));
    const lines = this.command("replay", file, moves, "--json", "--engine", "relational").split("\n");
    // Their interpreter adds a move that has no effects to the state, where no rule reads it.
    const made = new Set(match.steps.map(({ move }) => kif(move)));
    const facts = (state: string[]) => state.filter((fact) => !made.has(fact));
    for (const [step, theirs] of match.positions.entries()) {
      const ours = JSON.parse(lines[step] ?? "") as Position;
      for (const field of ["terminal", "legal", "goals"] as const)
        assert.deepEqual({ step, [field]: ours[field] }, { step, [field]: theirs[field] });
      assert.deepEqual({ step, state: facts(ours.state) }, { step, state: facts(theirs.state) });
    }
  }

  /** As the first role to move. It must answer in its turns alone, with a legal move in their spelling. */
  private async serve(rules: string, { steps }: Match): Promise<void> {
    const grind = (term: Term) => this.epilog.grind(term);
    const ask = (...message: Term[]) => this.player.ask(grind(message), origin);
    const seat = steps[0]?.role ?? "";
    assert.equal(await ask("start", "m", seat, ["ruleset", ...this.epilog.readdata(rules)], "60", "60"), "ready");
    try {
      for (const [step, { role, legal }] of steps.entries()) {
        const last = steps.slice(Math.max(step - 1, 0), step).map(({ move }) => move);
        const answer = await ask("play", "m", String(step - last.length), ...last);
        assert((role === seat ? legal.map(grind) : [""]).includes(answer), `step ${step}: '${answer}'`);
      }
    } finally {
      await ask("abort", "m");
    }
  }
}
