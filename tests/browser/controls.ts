import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { download, folder, goHome, openGame, page, questions, status, waitFor } from "./harness";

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
  const saved = await download("Save match");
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
  assert.match(await status(), /Black moves from 1, 7 to 1, 6/);

  await page.keyboard.press("[");
  await waitFor("to-move", 1);
  questions.agree = false;
  await page.keyboard.press("u");
  await page.getByRole("button", { name: "at 2 7, black" }).click();
  await page.getByRole("button", { name: "at 2 6" }).click();
  await page.keyboard.press("]");
  await waitFor("to-move", 2);
  assert.match(await status(), /Black moves from 1, 7 to 1, 6/);
  assert.equal(questions.asked.length, 2);
});

test("Space makes the move that the bar names, and a double click makes one move", async () => {
  const rules = `role(me)  var n : 0..9 = 0  var stone(1..2, 1..2) : role
    legal(put(X, Y)) :- X in 1..2 & Y in 1..2 & ~stone(X, Y)  legal(pass)
    put(X, Y) :: stone(X, Y) := me  pass :: n += 1
    terminal :- n = 9  goal(me, 100)
    advice { display(grid(2, 2, stone)) }`;
  writeFileSync(join(folder, "passing.gdl"), rules);
  await openGame("1/passing.gdl");
  await page.locator('[data-target][tabindex="0"]').focus();
  await page.keyboard.press("Space");
  await waitFor("to-move", 1);
  assert.match(await status(), /me: pass/);

  await page.locator(".choices .move").hover();
  await page.mouse.down();
  await page.mouse.up();
  await waitFor("to-move", 2);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByRole("button", { name: "at 1 1" }).click();
  await page.getByRole("status").getByText("put 1 1").waitFor();
  await page.getByText("3 / 3").waitFor({ timeout: 5000 });
});
