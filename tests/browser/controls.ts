import assert from "node:assert/strict";
import { test } from "node:test";
import { click, download, goHome, openGame, page, questions, restart, status, waitFor } from "./harness";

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
  assert.match(await status(), /^X wins/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("u");
  await waitFor("to-move", 4);
});

test("a match outlasts a reload, and is saved and stepped through", async () => {
  await openGame("0/breakthrough.gdl", people);
  await click("b2");
  await click("c3");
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
  assert.match(await status(), /Black moves from a7 to a6/);

  await page.keyboard.press("[");
  await waitFor("to-move", 1);
  questions.agree = false;
  await page.keyboard.press("u");
  await click("b7");
  await click("b6");
  await page.keyboard.press("]");
  await waitFor("to-move", 2);
  assert.match(await status(), /Black moves from a7 to a6/);
  assert.equal(questions.asked.length, 2);
});

test("Space makes the move that the bar names, and a double click makes one move", async () => {
  const rules = `role(me)  var n : 0..9 = 0  var stone(1..2, 1..2) : role
    legal(put(X, Y)) :- X in 1..2 & Y in 1..2 & ~stone(X, Y)  legal(pass)
    put(X, Y) :: stone(X, Y) := me  pass :: n += 1
    terminal :- n = 9  goal(me, 100)
    advice { display(grid(2, 2, stone)) }`;
  await openGame({ name: "passing.gdl", rules });
  await page.locator('[data-target][tabindex="0"]').focus();
  await page.keyboard.press("Space");
  await waitFor("to-move", 1);
  assert.match(await status(), /Me played pass/);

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

test("Esc leaves the box for typing, and the arrows go to the table", async () => {
  await openGame("0/tic_tac_toe.gdl", people);
  for (const key of ["/", "Escape", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await waitFor("to-move", 1);
});

test("a reload keeps the pause, the pace and the tab, and a held key skips no step", async () => {
  await openGame("0/connect_four.gdl", ["random", "random"]);
  await waitFor("over");
  await page.keyboard.press("Home");
  await waitFor("waiting", 0);
  await page.evaluate(() => {
    for (const key of "]]]]]") document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  });
  await waitFor("waiting", 5);

  await page.getByLabel("Pace").selectOption("1400");
  await restart();
  await page.getByText("Playing…").waitFor();
  await page.keyboard.press("p");
  await page.getByText("Paused.").waitFor();
  await page.getByRole("tab", { name: "Facts" }).click();
  await page.reload();
  await page.getByText("Paused.").waitFor();
  assert.equal(await page.getByRole("tab", { selected: true }).innerText(), "Facts");
  assert.equal(await page.getByLabel("Pace").inputValue(), "1400");
});

test("a new seat says that it waits, and an empty file replaces no match", async () => {
  await openGame("0/tic_tac_toe.gdl", people);
  await click("at 2 2");
  await waitFor("to-move", 1);
  const note = page.getByText("That takes effect with New match.");
  assert.ok(await note.isHidden());
  await page.locator('[data-seat="1"]').selectOption("random");
  assert.ok(await note.isVisible());
  const empty = { name: "a.moves", mimeType: "", buffer: Buffer.from("\n") };
  await page.locator('input[aria-label="Open a match"]').setInputFiles(empty);
  await page.getByText("a.moves has no moves in it").waitFor();
  await waitFor("to-move", 1);
});

test("without pauses, a move is still drawn while the reply is awaited", async () => {
  await openGame("0/tic_tac_toe.gdl");
  await page.route("**/api/step", () => undefined, { times: 1 });
  await page.evaluate(() =>
    document.querySelector("[data-target]")?.dispatchEvent(new MouseEvent("click", { bubbles: true })),
  );
  await waitFor("waiting", 1);
  await page.keyboard.press("u");
  await waitFor("to-move", 0);
});
