// What is drawn on the table, and how it is handled.
import assert from "node:assert/strict";
import { test } from "node:test";
import { click, desktop, openGame, page, phone, status, waitFor } from "./harness";

const people = ["human", "human"];

function animations(selector: string): Promise<string[]> {
  return page.evaluate((wanted) => {
    const effects = document.getAnimations().map((animation) => animation.effect as KeyframeEffect);
    const own = effects.filter((effect) => effect.target?.matches(wanted));
    return own.flatMap((effect) => Object.keys(effect.getKeyframes()[0] ?? {}));
  }, selector);
}

async function withMotion(play: () => Promise<void>): Promise<void> {
  // They stand still, so that they can be counted.
  const devtools = await page.context().newCDPSession(page);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await devtools.send("Animation.setPlaybackRate", { playbackRate: 0 });
  try {
    await play();
  } finally {
    await devtools.send("Animation.setPlaybackRate", { playbackRate: 1 });
    await page.emulateMedia({ reducedMotion: "reduce" });
  }
}

async function view(): Promise<number[]> {
  return ((await page.locator(".boards .board").getAttribute("viewBox")) ?? "").split(" ").map(Number);
}

test("a piece slides, and its move stays marked after a reload", async () => {
  await openGame("0/breakthrough.gdl", people);
  await withMotion(async () => {
    await click("b2");
    await click("c3");
    await waitFor("to-move", 1);
    assert.ok((await animations('.piece[data-place="cell (at 3 3)"]')).includes("translate"));
    assert.deepEqual(await animations('.piece:not([data-place="cell (at 3 3)"])'), []);
  });
  await page.reload();
  await waitFor("to-move", 1);
  assert.equal(await page.locator(".last-move").getAttribute("transform"), "translate(-300 300)");
  assert.equal(await page.locator(".vacated").getAttribute("transform"), "translate(-200 200)");
});

test("a card flies from the hand to the table", async () => {
  await openGame("0/goofspiel.gdl");
  await waitFor("to-move");
  await page.getByLabel("Pace").selectOption("1400");
  await withMotion(async () => {
    await page.locator(".seat.bottom [data-target]").last().click();
    await page.locator(".beside .held[data-place*=bid]").first().waitFor({ state: "attached" });
    assert.ok((await animations(".held[data-place*=bid]")).includes("translate"));
  });
});

test("a winning line is marked and told, even without advice or text", async () => {
  await openGame("0/connect_four.kif", people);
  for (const [step, column] of [1, 1, 2, 2, 3, 3, 4].entries()) {
    await waitFor("to-move", step);
    await click(`${column} 6`);
  }
  await waitFor("over");
  assert.equal(await page.locator(".winning-line circle").count(), 4);
  assert.match(await status(), /^Red wins\. Red has 4 in a line\./);
  await page.getByRole("button", { name: "Play again" }).click();
  await waitFor("to-move", 0);
});

test("a large board is zoomed and dragged, which makes no move", async () => {
  await openGame("0/hex.gdl", people);
  const whole = await view();
  await page.getByRole("button", { name: "f6" }).hover();
  await page.mouse.wheel(0, -500);
  await page.locator(".board.zoomed").waitFor();
  await page.keyboard.press("+");
  const [left = 0, , width = 0] = await view();
  assert.ok(width < 0.6 * (whole[2] ?? 0));
  await page.mouse.down();
  await page.mouse.move(300, 300, { steps: 2 });
  await page.mouse.up();
  assert.ok(((await view())[0] ?? 0) > left);
  await click("g6");
  await waitFor("to-move", 1);
  assert.match(await status(), /stone on g6/);
  assert.equal((await view())[2], width);
  await page.getByRole("button", { name: "Show the whole board" }).click();
  assert.deepEqual(await view(), whole);
});

test("on a phone, a pinch zooms and a tap plays", async () => {
  await openGame("0/hex.gdl", people, phone);
  const tabs = await page.getByRole("tablist").boundingBox();
  assert.ok(tabs && tabs.y + tabs.height / 2 < phone.height, "the tabs are in sight");
  const box = await page.getByRole("button", { name: "f6" }).boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const devtools = await page.context().newCDPSession(page);
  const fingers = (gap: number): { x: number; y: number }[] => [-gap, gap].map((dx) => ({ x: x + dx, y }));
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
  for (const gap of [50, 70, 90])
    await devtools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(gap) });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.locator(".board.zoomed").waitFor();
  assert.ok(((await page.getByRole("button", { name: "f6" }).boundingBox())?.width ?? 0) > 2 * box.width);
  await page.getByRole("button", { name: "f6" }).tap();
  await waitFor("to-move", 1);
});

test("a tile's rotations are offered off the table, and each is shown in place", async () => {
  await openGame("0/carcassonne.gdl", people);
  await waitFor("to-move");
  await page.locator("[data-target]").first().click();
  await page.locator(".prompt .menu").waitFor();
  const pictures = new Set<string>();
  for (const rotation of await page.locator(".menu .move").all()) {
    await rotation.focus();
    const paths = page.locator('[data-mark="picked"] .preview path');
    pictures.add((await paths.evaluateAll((all) => all.map((one) => one.getAttribute("d")))).join());
  }
  assert.equal(pictures.size, await page.locator(".menu .move").count());
  await page.keyboard.press("Enter");
  await waitFor("to-move", 2);
  assert.match(await page.locator(".headline").innerText(), /Pick a spot on the new tile for a meeple/);
  await page.keyboard.press("Space");
  await waitFor("to-move", 4);
  assert.doesNotMatch(await page.locator(".log").innerText(), /puts a meeple/);
});

test("the one call among many moves comes first, and the last event is not in the prompt", async () => {
  const rules = `role(me)  var n : 0..2 = 0
    legal(bid(1..60))  legal(liar)  _ :: n += 1
    terminal :- n = 2  goal(me, 100)`;
  await openGame({ name: "bids.gdl", rules }, [], desktop);
  await page.getByRole("button", { name: "bid 2", exact: true }).click();
  await waitFor("to-move", 1);
  assert.equal(await page.locator(".choices .move").first().getAttribute("aria-label"), "liar");
  assert.equal(await page.locator(".headline").innerText(), "Your move. Choose a move.");
  assert.equal(await page.locator(".news").innerText(), "Me played bid 2.");
});

test("a card is enlarged under the pointer, and ? says how to play", async () => {
  await openGame("0/rock_paper_scissors.gdl");
  await page.locator(".seat.bottom .held").first().hover();
  assert.match(await page.locator(".loupe").innerText(), /Beats rock/);
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("Rock beats scissors").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
});
