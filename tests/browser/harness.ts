// Runs `ludex web` and one headless Chromium for all the tests. Without Chromium it exits with 77, to skip.
import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, beforeEach } from "node:test";
import { chromium, type Page } from "playwright-core";

function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return process.env.LUDEX_CHROMIUM ?? paths.find((path) => existsSync(path));
}

const executablePath = findChromium();
if (executablePath === undefined) {
  console.log("Skipped: there is no chromium on the PATH, and LUDEX_CHROMIUM is not set.");
  process.exit(77);
}

/** The server offers this folder's files, with ids that start with "1/". */
export const folder = mkdtempSync(join(tmpdir(), "ludex-browser-"));
const options = ["--port", "0", "--json", "--seed", "1", "--iterations", "8", "--engine", "relational"];
let server: ChildProcess | undefined;
/** Those of every server so far, the present one first. */
const urls: string[] = [];
process.on("exit", () => {
  server?.kill();
  rmSync(folder, { recursive: true });
});

/** The new one has another port and another token. */
export async function restartServer(): Promise<void> {
  if (server?.kill()) await once(server, "exit");
  const env = { ...process.env, XDG_STATE_HOME: join(folder, ".state") };
  const started = spawn(process.argv[2] ?? "ludex", ["web", folder, ...options], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  server = started;
  const [greeting] = (await once(createInterface(started.stdout), "line")) as [string];
  urls.unshift((JSON.parse(greeting) as { url: string }).url);
}
await restartServer();

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
// Painting is most of the work, so there are few pixels to paint.
const deviceScaleFactor = Number(process.env.LUDEX_PIXEL_SCALE ?? 0.2);
export const page: Page = await browser.newPage({ reducedMotion: "reduce", deviceScaleFactor });
page.setDefaultTimeout(120_000);
const faults: string[] = [];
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

beforeEach(() => Object.assign(questions, { asked: [], agree: true }));

after(async () => {
  await browser.close();
  server?.kill();
  assert.deepEqual(faults, [], "the page must throw nothing, and load nothing from elsewhere");
});

export async function goHome(size = { width: 1280, height: 800 }): Promise<void> {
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
  return page.locator(".choices .move").allInnerTexts();
}

export async function waitFor(state: "to-move" | "waiting" | "over", step?: number): Promise<void> {
  await page
    .locator(`.stage[data-state="${state}"]${step === undefined ? "" : `[data-step="${step}"]`}`)
    .waitFor();
}

/** Starts a match without pauses. The first seat is a person's, and the others the agent random's. */
export async function openGame(
  id: string,
  seats: string[] = [],
  size = { width: 1280, height: 800 },
): Promise<void> {
  await page.setViewportSize(size);
  await visit(id);
  await page.getByLabel("Pace").selectOption("0");
  for (const [seat, list] of (await page.locator("[data-seat]").all()).entries())
    await list.selectOption(seats[seat] ?? (seat === 0 ? "human" : "random"));
  await restart();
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
 * Clicks at random on what is offered, and returns how many clicks fell on the table. It runs inside the
 * page, for speed, but each click must be on a point where the pointer would really meet its target.
 */
export function playToTheEnd(mostClicks = Infinity): Promise<number> {
  return page.evaluate(async (most) => {
    const stage = document.querySelector<HTMLElement>(".stage");
    let seed = 1;
    let onTable = 0;
    for (let clicks = 0; stage && stage.dataset.state !== "over";) {
      const trouble = document.querySelector(".alerts pre, .scene-note, .status .error")?.textContent;
      if (trouble) throw new Error(trouble);
      if (stage.dataset.state !== "to-move") {
        await new Promise((resolve) => setTimeout(resolve, 2));
        continue;
      }
      const menu = [...stage.querySelectorAll(".menu .move")];
      const offered = menu.length > 0 ? menu : [...stage.querySelectorAll("[data-target], .choices .move")];
      if (clicks++ >= most) break;
      seed = (seed * 48271) % 2147483647;
      const target = offered[seed % offered.length];
      if (!target) throw new Error("nothing is offered");
      target.scrollIntoView({ block: "nearest" });
      const box = target.getBoundingClientRect();
      const met = [0.5, 0.15, 0.04]
        .map((across) => document.elementFromPoint(box.left + across * box.width, box.top + box.height / 2))
        .find((element) => target.contains(element));
      if (!met) throw new Error(`${target.getAttribute("aria-label") ?? ""} is covered up`);
      met.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      onTable += Number(target.hasAttribute("data-target"));
    }
    return onTable;
  }, mostClicks);
}
