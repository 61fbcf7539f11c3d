// Measures how soon the page answers while an agent thinks, and how smooth a whole table of Carcassonne is.
// Each figure runs from the input to the frame that shows its effect. The argument is the program.
import { close, openGame, page, playToTheEnd, restartServer, waitFor } from "./driver";

function report(what: string, times: number[]): void {
  const sorted = [...times].sort((a, b) => a - b);
  const at = (share: number): string => (sorted[Math.ceil(share * sorted.length) - 1] ?? NaN).toFixed(0);
  console.log(`${what}: median ${at(0.5)} ms, worst ${at(1)} ms, of ${times.length}`);
}

/** Clicks it, and waits until the other is on the page and has been painted. */
function timeClick(clicked: string, effect: string): Promise<number> {
  return page.evaluate(
    async ([target = "", awaited = ""]) => {
      const start = performance.now();
      document.querySelector(target)?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(awaited));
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
  const times = { move: [] as number[], tab: [] as number[], undo: [] as number[] };
  for (let round = 0; round < 10; ++round) {
    await waitFor("to-move", 0);
    times.move.push(await timeClick("[data-target]", atStep(1)));
    await page.waitForTimeout(300);
    for (const tab of ["Facts", "Match"])
      times.tab.push(await timeClick(`#tab-${tab}`, `#panel-${tab}:not([hidden])`));
    times.undo.push(await timeClick('[aria-label="Undo"]', atStep(0)));
  }
  report("a move, which sets the agent thinking", times.move);
  report("a tab, while it thinks", times.tab);
  report("Undo, which interrupts it", times.undo);
}

async function atTheEndOfCarcassonne(): Promise<void> {
  await restartServer();
  await openGame("0/carcassonne.gdl");
  await playToTheEnd();
  const last = Number(await page.locator(".stage").getAttribute("data-step"));
  const steps: number[] = [];
  for (let step = last - 1; step >= last - 12; --step)
    steps.push(await timeClick('[aria-label="Step back"]', atStep(step)));
  report("a step through the last turns of Carcassonne", steps);
  const frames = await page.evaluate(async () => {
    const board = document.querySelector(".boards .board");
    const times = [await new Promise<number>(requestAnimationFrame)];
    for (let frame = 0; frame < 60; ++frame) {
      const wheel = { bubbles: true, clientX: 450, clientY: 380, deltaY: frame < 30 ? -10 : 10 };
      board?.dispatchEvent(new WheelEvent("wheel", wheel));
      times.push(await new Promise<number>(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - (times[index] ?? 0));
  });
  report("a frame while its table is zoomed", frames);
}

await whileAnAgentThinks();
await atTheEndOfCarcassonne();
await close();
