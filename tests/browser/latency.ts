// Measures how soon the page answers while an agent thinks, and how smooth a whole table of Carcassonne is.
// Each time runs from the input to the frame that shows its effect. Beside it is the processor time of the
// page's main thread, which other programs affect less. The argument is the program.
import { close, openGame, page, restartServer, waitFor } from "./driver";

const devtools = await page.context().newCDPSession(page);
await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
await page.emulateMedia({ reducedMotion: "no-preference" });

async function processorTime(): Promise<number> {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return 1000 * (metrics.find((metric) => metric.name === "TaskDuration")?.value ?? NaN);
}

const results = new Map<string, { times: number[]; work: number }>();

async function measure(what: string, run: () => Promise<number | number[]>): Promise<void> {
  const before = await processorTime();
  const times = [await run()].flat();
  const result = results.get(what) ?? { times: [], work: 0 };
  const work = result.work + (await processorTime()) - before;
  results.set(what, { times: [...result.times, ...times], work });
  await page.waitForTimeout(400); // until the pieces rest
}

/** Clicks it, and waits until the other is on the page and has been painted. */
function timeClick(clicked: string, effect: string): Promise<number> {
  return page.evaluate(
    async ([target = "", awaited = ""]) => {
      const start = performance.now();
      document.querySelector(target)?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      do {
        await new Promise(requestAnimationFrame);
        if (performance.now() > start + 20_000) throw new Error(`${target} did not lead to ${awaited}`);
      } while (!document.querySelector(awaited));
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    },
    [clicked, effect],
  );
}

const atStep = (step: number): string => `.stage[data-step="${step}"]`;

async function whileAnAgentThinks(): Promise<void> {
  await restartServer(["--time", "60s"]);
  await openGame("0/hex.gdl", ["human", "mcts"]);
  await page.getByLabel("Pace").selectOption("700");
  for (let round = 0; round < 8; ++round) {
    await waitFor("to-move", 0);
    await measure("a move, which sets the agent thinking", () => timeClick("[data-target]", atStep(1)));
    for (const tab of ["Facts", "Match"])
      await measure("a tab, while it thinks", () => timeClick(`#tab-${tab}`, `#panel-${tab}:not([hidden])`));
    await measure("Undo, which interrupts it", () => timeClick('[aria-label="Undo"]', atStep(0)));
  }
}

function timeZooming(): Promise<number[]> {
  return page.evaluate(async () => {
    const board = document.querySelector(".boards .board");
    const times = [await new Promise<number>(requestAnimationFrame)];
    for (let frame = 0; frame < 60; ++frame) {
      const wheel = { bubbles: true, clientX: 450, clientY: 380, deltaY: frame < 30 ? -10 : 10 };
      board?.dispatchEvent(new WheelEvent("wheel", wheel));
      times.push(await new Promise<number>(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - (times[index] ?? 0));
  });
}

async function atTheEndOfCarcassonne(): Promise<void> {
  await restartServer();
  await openGame("0/carcassonne.gdl", ["random", "random"]);
  await waitFor("over");
  const last = Number(await page.locator(".stage").getAttribute("data-step"));
  for (let step = last - 1; step >= last - 9; --step)
    await measure("a step at the end of Carcassonne", () => timeClick('[aria-label="Step back"]', atStep(step)));
  await measure("a frame while its table is zoomed", timeZooming);
}

await whileAnAgentThinks();
await atTheEndOfCarcassonne();
await close();
for (const [what, { times, work }] of results) {
  times.sort((a, b) => a - b);
  const figures = [times[times.length >> 1], times.at(-1), work / times.length];
  const [median = "", worst = "", mean = ""] = figures.map((figure) => figure?.toFixed(0));
  console.log(`${what}: median ${median} ms, worst ${worst} ms; ${mean} ms of processor time`);
}
