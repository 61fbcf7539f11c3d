import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, goHome, offered, page, questions, restart, visit, waitFor } from "./harness";

function tab(name: string): Promise<void> {
  return page.getByRole("tab", { name }).click();
}

function press(name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

async function typeAtTheEnd(file: string, text: string): Promise<void> {
  await page.getByRole("textbox", { name: file }).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(text);
}

function onDisk(name: string): string {
  return readFileSync(join(folder, name), "utf8");
}

test("the picker finds games by other names, says when it finds none, and comes back as it was left", async () => {
  await goHome();
  const search = page.getByLabel("Find a game");
  for (const [typed, title] of Object.entries({ othello: "Reversi", "Connect 4": "Connect Four" })) {
    await search.fill(typed);
    assert.equal(await page.locator(".shelf h3").first().innerText(), title);
  }
  await search.fill("zugzwang");
  await page.getByText("No game here fits “zugzwang”.").waitFor();
  await search.fill("tictactoe");
  await page.setViewportSize({ width: 390, height: 300 });
  await page.locator(".shelf a").last().scrollIntoViewIfNeeded();
  await page.locator(".shelf a").last().click();
  await waitFor("to-move");
  await page.goBack();
  assert.equal(await search.inputValue(), "tictactoe");
  assert.ok(await page.locator(".holder").evaluate((holder) => holder.scrollTop > 0));
  await search.fill("");
});

test("a new game is made, completed, explained and saved, but never over a change on disk unasked", async () => {
  await goHome();
  await press("New game");
  await page.getByText("dice game").click();
  await page.getByLabel("Name").fill("Hare's Race");
  await press("Create");
  await waitFor("to-move", 0);
  assert.equal(await page.locator("header h1").innerText(), "Hare's Race");

  await typeAtTheEnd("Rules", "far :- length > ");
  await page.keyboard.type("setb");
  await page.getByRole("option", { name: /^setback/ }).click();
  await page.getByText("far :- length > setback").hover({ position: { x: 80, y: 8 } });
  await page.locator(".hover").getByText("parameter in hares_race.gdl, line 3").waitFor();
  await page.keyboard.press("Control+s");
  await page.getByRole("button", { name: "Saved" }).waitFor();
  assert.match(onDisk("hares_race.gdl"), /far :- length > setback$/);

  await page.keyboard.insertText(" % mine");
  writeFileSync(join(folder, "hares_race.gdl"), "% theirs");
  questions.agree = false;
  // The notice may come before the question does.
  await Promise.all([page.waitForEvent("dialog"), press("Save")]);
  await page.locator(".notices").getByText("hares_race.gdl has changed on disk").waitFor();
  assert.equal(onDisk("hares_race.gdl"), "% theirs");
  questions.agree = true;
  await press("Save");
  await page.getByRole("button", { name: "Saved" }).waitFor();
  assert.match(onDisk("hares_race.gdl"), /% mine$/);

  const reference = await page.getByRole("link", { name: "Language reference" }).getAttribute("href");
  assert.match(await (await page.request.get(new URL(reference ?? "", page.url()).href)).text(), /<table>/);
});

test("included files are edited in their game, with their errors at their own lines", async () => {
  writeFileSync(join(folder, "wares.csv"), "ware,cost\r\nimp,1\r\nelf,1\r\n");
  writeFileSync(
    join(folder, "buying.gdl"),
    'include "wares.csv"\nlegal(buy(W)) :- cost(W, 1)\nbuy(_) :: done\n',
  );
  writeFileSync(
    join(folder, "shop.gdl"),
    'include "buying.gdl" role(me) var done terminal :- done goal(me, 100)',
  );
  await goHome();
  assert.equal(await page.getByRole("link", { name: "Buying" }).count(), 0);
  await visit("1/buying.gdl");
  assert.match(page.url(), /shop\.gdl$/);

  await press("wares.csv");
  await typeAtTheEnd("wares.csv", "imp,1");
  await press("shop.gdl");
  await page.getByRole("button", { name: "wares.csv, row 4: imp is already in row 2" }).click();
  const kept = page.waitForResponse("**/api/keep");
  await page.keyboard.insertText("ch");
  await kept;
  await page.reload();
  await page.getByRole("button", { name: "buy chimp" }).waitFor();
  await tab("Rules");
  await press("Save");
  await page.getByRole("button", { name: "Saved" }).waitFor();
  assert.equal(onDisk("wares.csv"), "ware,cost\r\nimp,1\r\nelf,1\r\nchimp,1");
});

test("parameters are controls whose ranges follow each other, and Enter starts the match", async () => {
  const rules = `param most : 2..9 = 3  param least : 1..most - 1 = 1  role(me)  var done
    legal(say(least..most))  say(_) :: done  terminal :- done  goal(me, 100)`;
  writeFileSync(join(folder, "saying.gdl"), rules);
  await visit("1/saying.gdl");
  await tab("Match");
  await page.getByLabel("most", { exact: true }).fill("12");
  await page.getByText("most must be in 2..9, not 12").waitFor();
  await page.getByLabel("most", { exact: true }).fill("5");
  await page.getByText("1 to 4").waitFor();
  await page.getByLabel("least", { exact: true }).fill("4");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "say 5" }).waitFor();
  assert.deepEqual(await offered(), ["say 4", "say 5"]);

  writeFileSync(join(folder, "saying.gdl"), rules.replace("= 3", "= 6"));
  await restart();
  assert.deepEqual(await offered(), ["say 4", "say 5", "say 6"]);

  // A setting whose parameter is gone must not block the restart.
  writeFileSync(join(folder, "saying.gdl"), rules.replaceAll("least", "low"));
  await restart();
  assert.deepEqual(await offered(), ["say 1", "say 2", "say 3"]);
});

test("tests, balance and train run from the page, and the trained opponent is played", async () => {
  const rules = `role(ann)  role(bob)  rival(ann) = bob  rival(bob) = ann
    var pile : 0..5 = 5  var turn : role = ann
    phase play by turn { legal(take(N)) :- N in 1..2 & N <= pile  take(N) :: pile -= N & turn := rival(turn) }
    terminal :- pile = 0  goal(P, 50) :- role(P) & turn = bob
    goal(ann, 0) :- turn = ann  goal(bob, 100) :- turn = ann
    test "two are left" { play take(2)  expect pile = 2 }`;
  writeFileSync(join(folder, "nim.gdl"), rules);
  await visit("1/nim.gdl");
  await tab("Rules");
  await typeAtTheEnd("Rules", " % not saved");
  await tab("Lab");
  await press("Run the tests");
  await page.getByText("0 passed, 1 failed").waitFor();
  await page.getByLabel("Self-play").selectOption("20");
  await press("Measure");
  await page.getByRole("link", { name: "Open the whole report" }).waitFor();
  assert.match(await page.locator(".meter").first().innerText(), /^ann\s+scores \d+%$/, "she can only draw");

  await page.getByLabel("Time to train").selectOption("3600");
  await press("Train");
  await page.getByRole("button", { name: "Cancel" }).waitFor();
  await page.reload();
  await tab("Lab");
  await page.getByText(/^training \d+%/).waitFor();
  await press("Cancel");
  await page.getByText("Cancelled.").waitFor();
  // No choice on offer is short enough for a test.
  await page.route("**/api/run", (route) =>
    route.continue({ postData: { ...(route.request().postDataJSON() as object), seconds: 0.3 } }),
  );
  await press("Train");
  await page.getByRole("button", { name: "Play the network alone" }).waitFor();
  await page.unroute("**/api/run");
  await press("Train");
  await press("Cancel");
  await page.getByText("The last run that finished").waitFor();

  questions.agree = false;
  await press("Save beside the rules");
  assert.match(questions.asked.join(), /only for the parameters and edits that you have now/);
  await press("Play the network alone");
  await page.locator(".nameplate").getByText("policy:net=trained").waitFor();
  await press("take 1");
  await waitFor("to-move", 2);
  assert.ok(!existsSync(join(folder, "nim.safetensors")));
});

test("a finished match is reviewed, and the better move is marked on the board", async () => {
  await visit("0/tic_tac_toe.gdl");
  await tab("Match");
  const moves = ["1 1", "2 1", "1 2", "2 2", "3 1", "2 3"].map((cell) => `((mark ${cell}))`);
  const saved = { name: "a.moves", mimeType: "", buffer: Buffer.from(moves.join("\n")) };
  await page.locator('input[aria-label="Open a match"]').setInputFiles(saved);
  await page.getByRole("button", { name: "Review this match" }).click();
  await page.locator('.review[data-done="true"] .chart').waitFor();
  await page.locator('.mistakes [data-step="4"] .better').click();
  await page.locator('.stage[data-step="4"] [data-mark="hinted"]').waitFor();
  assert.match(await page.locator('.mistakes [data-step="4"]').innerText(), /Blunder.*3 1.*1 3/s);
});
