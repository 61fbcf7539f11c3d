// Runs `ludex web` and one headless Chromium, and drives the page. Without Chromium it exits with 77.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Page, type Route } from "playwright-core";
import { executablePath } from "./chromium";

/** The server offers this folder's files, with ids that start with "1/". */
export const folder = mkdtempSync(join(tmpdir(), "ludex-browser-"));
const quickAgents = ["--iterations", "8", "--engine", "relational"];
let server: ChildProcess | undefined;
/** Those of every server so far, the present one first. */
const urls: string[] = [];
process.on("exit", () => {
  server?.kill();
  rmSync(folder, { recursive: true });
});

/** The new one has another port and another token. */
export async function restartServer(options = quickAgents): Promise<void> {
  if (server?.kill()) await once(server, "exit");
  const env = { ...process.env, XDG_STATE_HOME: join(folder, ".state") };
  const command = ["web", folder, "--port", "0", "--json", "--seed", "1", ...options];
  const started = spawn(process.argv[2] ?? "ludex", command, { env, stdio: ["ignore", "pipe", "inherit"] });
  server = started;
  const [greeting] = (await once(createInterface(started.stdout), "line")) as [string];
  urls.unshift((JSON.parse(greeting) as { url: string }).url);
}
await restartServer();

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const deviceScaleFactor = Number(process.env.LUDEX_PIXEL_SCALE ?? 1);
const screen = { reducedMotion: "reduce", deviceScaleFactor, hasTouch: true } as const;
export const page: Page = await browser.newPage(screen);
page.setDefaultTimeout(Number(process.env.LUDEX_PATIENCE_MS ?? 120_000));
/** What the page has thrown, or loaded from elsewhere. */
export const faults: string[] = [];
page.on("pageerror", (error) => faults.push(error.message));
/** What the page has asked, and the answer that it gets. */
export const questions = { asked: [] as string[], agree: true };
page.on("dialog", (dialog) => {
  questions.asked.push(dialog.message());
  void (questions.agree ? dialog.accept() : dialog.dismiss());
});
page.on("request", (request) => {
  if (![...urls, "blob:"].some((url) => request.url().startsWith(url))) faults.push(request.url());
  const { referer } = request.headers();
  if (referer && new URL(referer).pathname !== "/") faults.push(`the token is in the Referer ${referer}`);
});

export async function close(): Promise<void> {
  await browser.close();
  server?.kill();
}

export const desktop = { width: 1280, height: 800 };
export const phone = { width: 390, height: 760 };

async function listBundledGames(): Promise<string[]> {
  const reply = await page.request.post(`${urls[0] ?? ""}api/files`, {
    data: {},
    headers: { Origin: new URL(urls[0] ?? "").origin },
  });
  const { files } = (await reply.json()) as { files: { id: string }[] };
  return files.flatMap(({ id }) => /^0\/([^/]+)$/.exec(id)?.[1] ?? []);
}

/** Their file names. */
export const bundledGames = await listBundledGames();

export async function goHome(size = desktop): Promise<void> {
  await page.setViewportSize(size);
  await page.goto(`${urls[0] ?? ""}#`);
  await page.getByRole("heading", { name: "Pick a game" }).waitFor();
}

/** Goes to the game, and waits for whatever match it has. */
export async function visit(id: string): Promise<void> {
  if (page.url().endsWith(encodeURIComponent(id))) await goHome(page.viewportSize() ?? undefined);
  await page.evaluate(() => document.querySelector("main")?.remove());
  await page.goto(`${urls[0] ?? ""}#${encodeURIComponent(id)}`);
  await page.locator(`.stage[data-state]`).waitFor();
}

export async function upload(name: string, text: string): Promise<void> {
  await goHome();
  await page.locator('input[type="file"]').setInputFiles({ name, mimeType: "", buffer: Buffer.from(text) });
  await page.locator(`.stage[data-state]`).waitFor();
}

export async function download(button: string): Promise<string> {
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: button }).click();
  return readFileSync(await (await downloading).path(), "utf8");
}

export function offered(): Promise<string[]> {
  return page.locator(".choices .move").allTextContents();
}

export async function waitFor(state: "to-move" | "waiting" | "over", step?: number): Promise<void> {
  await page
    .locator(`.stage[data-state="${state}"]${step === undefined ? "" : `[data-step="${step}"]`}`)
    .waitFor();
}

/** Starts a match without pauses. The first seat is a person's, and the others the agent random's. */
export async function openGame(
  game: string | { name: string; rules: string },
  seats: string[] = [],
  size = desktop,
  parameters?: Record<string, string>,
): Promise<void> {
  await page.setViewportSize(size);
  if (typeof game !== "string") writeFileSync(join(folder, game.name), game.rules);
  if (parameters) {
    const withParameters = (route: Route): Promise<void> => {
      const body = route.request().postDataJSON() as { rules: object };
      return route.continue({ postData: { ...body, rules: { ...body.rules, parameters } } });
    };
    await page.route("**/api/start", withParameters);
  }
  await visit(typeof game === "string" ? game : `1/${game.name}`);
  // In one go, since each of the driver's own actions waits for a frame or two.
  await page.evaluate((players) => {
    const choose = (list: Element | null, value: string): void => {
      if (!(list instanceof HTMLSelectElement)) throw new Error(`there is no list for ${value}`);
      list.value = value;
      if (list.value !== value) throw new Error(`${value} is not offered`);
      list.dispatchEvent(new Event("change", { bubbles: true }));
    };
    choose(document.querySelector("[data-pace]"), "0");
    for (const [seat, list] of document.querySelectorAll("[data-seat]").entries())
      choose(list, players[seat] ?? (seat === 0 ? "human" : "random"));
  }, seats);
  await restart();
  if (parameters) await page.unroute("**/api/start");
}

/** Clicks the cell of that name, whatever is on it. */
export function click(cell: string): Promise<void> {
  return page.locator(`[data-target]:is([aria-label="${cell}"], [aria-label^="${cell},"])`).click();
}

export async function restart(): Promise<void> {
  const started = page.waitForResponse("**/api/start");
  await page.keyboard.press("F2");
  const { match } = (await (await started).json()) as { match: string };
  await page.waitForFunction(
    (id) => document.querySelector(".stage")?.getAttribute("data-match") === id,
    match,
  );
}

export function status(): Promise<string> {
  return page.getByRole("status").innerText();
}

/**
 * Clicks at random on what is offered, and returns how many clicks it made. It runs inside the
 * page, for speed, but each click must be on a point where the pointer would really meet its target.
 */
export function playToTheEnd(mostClicks = Infinity): Promise<number> {
  return page.evaluate(async (most) => {
    const stage = document.querySelector<HTMLElement>(".stage");
    let seed = 1;
    let clicks = 0;
    while (stage && stage.dataset.state !== "over") {
      const trouble = document.querySelector(".alerts pre, .scene-note, .status .error")?.textContent;
      if (trouble) throw new Error(trouble);
      if (stage.dataset.state !== "to-move") {
        await new Promise((resolve) => {
          new MutationObserver((_, observer) => {
            observer.disconnect();
            resolve(null);
          }).observe(document.body, { subtree: true, childList: true });
        });
        continue;
      }
      const menu = [...stage.querySelectorAll(".menu .move")];
      const offered = menu.length > 0 ? menu : [...stage.querySelectorAll("[data-target], .choices .move")];
      if (clicks >= most && stage.querySelector("[data-mark=picked]") === null) break;
      ++clicks;
      seed = (seed * 48271) % 2147483647;
      const target = offered[seed % offered.length];
      if (!target) throw new Error("nothing is offered");
      target.scrollIntoView({ block: "nearest", inline: "nearest" });
      const box = target.getBoundingClientRect();
      const met = [0.5, 0.15, 0.04]
        .map((across) => document.elementFromPoint(box.left + across * box.width, box.top + box.height / 2))
        .find((element) => target.contains(element));
      if (!met) throw new Error(`${target.getAttribute("aria-label") ?? ""} is covered up`);
      met.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }
    return clicks;
  }, mostClicks);
}
