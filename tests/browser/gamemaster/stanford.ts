// Trials against Stanford's own manager and interpreter. scripts/gamemaster.sh says how to run them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { Comparison } from "./compare";
import { connectThroughWindow, Player, Site, waitForStatus } from "./servers";
import { type Tab, Tabs } from "./tabs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "start-clock": { type: "string", default: "3" },
    "play-clock": { type: "string", default: "2" },
    hidden: { type: "boolean", default: false },
    window: { type: "boolean", default: false },
    serve: { type: "string", multiple: true, default: [] },
    matches: { type: "string", default: "3" },
  },
});
const [ludex = "", harness = "", task, ...named] = positionals;

// They have one, two and three roles, a garbled rule, left-over next rules, and wasteful ones.
const tenGames = [
  ...["tictactoe", "connectfour", "knightthroughsmall", "ttt3tp", "threepuzzle", "knightstour", "queens6x6"],
  ...["parallelbuttonsandlights", "capturetheflag", "badtictactoe"],
];

function readFromHarness(path: string): Buffer | undefined {
  const file = join(harness, path);
  const isOffered = /^\/(vendor|games\/roster|players\/roster)\/\w+\.(js|html)$/.test(path);
  return isOffered && existsSync(file) ? readFileSync(file) : undefined;
}

class Arena {
  /** Their random player, once for each further role. */
  private readonly opponents: string[] = [];

  constructor(
    private readonly tabs: Tabs,
    private readonly site: Site,
    private readonly player: Player,
    private readonly relay: Tab,
    private readonly manager: Tab,
  ) {}

  /** Returns whether the manager found no fault with Ludex. */
  async play(game: string, turn: number): Promise<boolean> {
    const { manager, relay } = this;
    await manager.visit(`${this.site.origin}/games/roster/${game}.html`);
    const roles = await manager.evaluate<string[]>("roles");
    const players = await this.hireOpponents(roles.length - 1);
    players.splice(turn % roles.length, 0, "ludex");
    const role = JSON.stringify(roles[players.indexOf("ludex")]);
    await (options.hidden ? manager : relay).show();
    await relay.waitFor(`document.hidden === ${String(options.hidden)}`);
    this.player.log.length = 0;
    await manager.evaluate(`
      players = ${JSON.stringify(players)};
      startclock = ${Number(options["start-clock"])};
      playclock = ${Number(options["play-clock"])};
      createscoreboard();
      // The manager does not count a late answer to start as an error.
      var wasReady = false;
      addEventListener("storage", () => (wasReady ||= actives.includes(${role})));
      document.getElementById("starter").click()`);
    await manager.waitFor(`!document.getElementById("starter").disabled`, 3600);
    const [isReady, errors, goal] = await manager.evaluate<[boolean, number, string]>(
      `[wasReady, errors[${role}], findreward(${role}, state, library)]`,
    );
    const moves = this.player.log.filter(({ event, move }) => event === "move" && move !== "");
    const slowest = Math.max(0, ...moves.map(({ seconds = 0 }) => seconds));
    console.log(
      `${game} as ${role}: goal ${goal}, ${moves.length} moves, ${errors} late or illegal, ` +
        `the slowest in ${slowest.toFixed(2)} s${isReady ? "" : ", and not ready in time"}`,
    );
    return isReady && errors === 0;
  }

  private async hireOpponents(count: number): Promise<string[]> {
    while (this.opponents.length < count) {
      const name = `random${this.opponents.length + 1}`;
      const tab = await this.tabs.open(`${this.site.origin}/players/roster/random.html`);
      await tab.evaluate(`player = "${name}"`);
      this.opponents.push(name);
    }
    return this.opponents.slice(0, count);
  }
}

async function play(games: string[]): Promise<number> {
  const site = await Site.start(ludex, readFromHarness);
  const player = await Player.start(ludex, ["--allow-origin", site.origin, ...options.serve]);
  const tabs = new Tabs(options.window ? [site.port] : []);
  try {
    const relay = await site.openRelay(tabs, player);
    if (options.window) await connectThroughWindow(relay);
    await waitForStatus(relay, "Connected");
    const arena = new Arena(tabs, site, player, relay, await tabs.open("about:blank"));
    let failures = 0;
    for (const [turn, game] of games.entries()) failures += Number(!(await arena.play(game, turn)));
    return failures;
  } finally {
    await Promise.all([tabs.close(), player.stop()]);
    site.stop();
  }
}

async function compare(games: string[]): Promise<number> {
  const player = await Comparison.startPlayer(ludex);
  const comparison = new Comparison(ludex, harness, player);
  let failures = 0;
  for (const game of games) {
    try {
      console.log(`${game}: ${await comparison.run(game, Number(options.matches))} states agree`);
    } catch (error) {
      console.log(`${game}: ${String(error)}`);
      ++failures;
    }
  }
  comparison.close();
  await player.stop();
  return failures;
}

if (task !== "play" && task !== "compare") throw new Error("the task must be play or compare");
const roster = readdirSync(join(harness, "games/roster")).map((file) => basename(file, ".html"));
const unknown = named.find((game) => !roster.includes(game));
if (unknown !== undefined) throw new Error(`the harness has no game ${unknown}`);
const games = named.length > 0 ? named : task === "play" ? tenGames : roster;
const failures = await (task === "play" ? play : compare)(games);
console.log(`${failures} of ${games.length} games failed.`);
process.exitCode = Number(failures > 0);
