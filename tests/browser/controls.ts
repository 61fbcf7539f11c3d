import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { goHome, openGame, page, status, waitFor } from "./harness";

const people = ["human", "human"];

test("a game is picked from the shelf", async () => {
  await goHome();
  await page.getByLabel("Find a game").fill("reversi");
  await page.getByRole("link", { name: /Reversi/ }).click();
  await waitFor("to-move", 0);
  assert.equal(await page.locator("[data-target]").count(), 4);
});

test("a game is won, hinted at and taken back by keyboard alone", async () => {
  await openGame("0/tic_tac_toe.kif", people);
  await page.locator('[data-target][tabindex="0"]').focus();
  for (const key of ["ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await waitFor("to-move", 1);
  assert.match(await status(), /mark 2 2/);
  assert.equal(await page.locator("[data-target]:focus").count(), 1);

  await page.keyboard.press("h");
  await page.locator('[data-mark="hinted"]').waitFor();
  await page.keyboard.press("/");
  for (const [index, move] of ["mark 1 1", "(MARK 2 1)", "mark(1,2)", "2 3"].entries()) {
    await waitFor("to-move", index + 1);
    await page.keyboard.type(move + "\n");
  }
  await waitFor("over");
  assert.match(await status(), /^x wins/);
  await page.keyboard.press("Tab");
  await page.keyboard.press("u");
  await waitFor("to-move", 4);
});

test("a match outlasts a reload, and is saved and stepped through", async () => {
  await openGame("0/breakthrough.gdl", people);
  await page.getByRole("button", { name: "at 2 2, white" }).click();
  await page.getByRole("button", { name: "at 3 3" }).click();
  await waitFor("to-move", 1);
  await page.reload();
  await waitFor("to-move", 1);
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save match" }).click();
  const saved = readFileSync(await (await downloading).path(), "utf8");
  assert.match(saved, /\(\(move 2 2 3 3\)\)/);

  const buffer = Buffer.from(saved + "((move 1 7 1 6))\r\n");
  await page
    .locator('input[aria-label="Open a match"]')
    .setInputFiles({ name: "a.moves", mimeType: "", buffer });
  await page.getByText("0 / 2").waitFor();
  await page.getByRole("button", { name: "Step forward" }).click();
  await waitFor("to-move", 1);
  await page.getByRole("button", { name: "To the end" }).click();
  await waitFor("to-move", 2);
  assert.match(await status(), /black: move 1 7 1 6/);
});
