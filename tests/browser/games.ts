import assert from "node:assert/strict";
import { test } from "node:test";
import { bundledGames, click, desktop, openGame, page, phone, playToTheEnd, status, waitFor } from "./harness";

// They keep long games short.
const parameters: Record<string, Record<string, string>> = {
  "breakthrough.gdl": { width: "3", height: "5" },
  "carcassonne.gdl": { tiles_drawn: "10" },
  "connect_four.gdl": { width: "5", height: "4" },
  "go.gdl": { size: "3" },
  "goofspiel.gdl": { cards: "5" },
  "harbour.gdl": { rounds: "4" },
  "hex.gdl": { size: "4" },
  "peg_solitaire.gdl": { arm: "1" },
  "pig.gdl": { target: "12" },
  "reversi.gdl": { size: "4" },
  "stratego.gdl": { most_moves: "10" },
  "tron.gdl": { width: "5", height: "5" },
  "y.gdl": { size: "5" },
};

// Two random players hit each other back for hundreds of steps.
const seats: Record<string, string[]> = { "backgammon.gdl": ["human", "policy"] };

async function playAtRandom(file: string, size: typeof phone): Promise<void> {
  await openGame(`0/${file}`, seats[file], size, parameters[file]);
  await waitFor("to-move");
  const isBare = /^Your move\.( Choose a move\.| Pick a place on the table\.)?$/m.test(await status());
  assert.equal(isBare, file.endsWith(".kif"), "it has a prompt of its own, if its language can have one");
  assert.ok((await playToTheEnd()) > 0);
}

// Random chess takes hundreds of moves.
async function giveFoolsMate(size: typeof phone): Promise<void> {
  await openGame("0/chess.gdl", ["human", "human"], size);
  for (const [step, move] of ["f2 f3", "e7 e5", "g2 g4", "d8 h4"].entries()) {
    await waitFor("to-move", step);
    for (const square of move.split(" ")) await click(square);
  }
  await waitFor("over");
}

for (const [index, file] of bundledGames.entries()) {
  const size = index % 2 === 0 ? desktop : phone;
  test(`${file} is played to the end by clicking at ${size.width} px, and told in words`, async () => {
    await (file === "chess.gdl" ? giveFoolsMate(size) : playAtRandom(file, size));
    assert.match(await page.locator(".how-to-play p").innerText(), /\w.{40,}\.$/);
    const headline = await page.locator(".headline").innerText();
    assert.match(headline, /^(.* wins?|A draw|Solved|Game over)\. [A-Z].+\.$/, "the result has a reason");
    const lines = await page.locator(".log li span:last-child").allInnerTexts();
    assert.ok(lines.length > 0);
    for (const line of file.endsWith(".kif") ? [] : lines) assert.match(line, /^[A-Z][^_(]*\.$/);
    for (const part of [".holder", ".felt"])
      assert.ok(await page.locator(part).evaluate((one) => one.scrollWidth <= one.clientWidth), part);
    const sizes = await page
      .locator(".table :is(.printed .name, .chip)")
      .evaluateAll((names) => names.map((name) => parseFloat(getComputedStyle(name).fontSize)));
    assert.ok(Math.min(...sizes) >= 10, "the names of cards can be read");
  });
}

test("agents are watched, with their values and main line", async () => {
  await openGame("0/tic_tac_toe.gdl", ["alphabeta", "mcts"]);
  await waitFor("over");
  await page.getByRole("tab", { name: "Thinking" }).click();
  assert.equal(await page.locator(".thought").count(), 2);
  assert.match(await page.locator(".thought .chosen").first().innerText(), /mark \d \d\s+\d/);
  assert.ok((await page.locator(".thought .line li").count()) > 0);
});
