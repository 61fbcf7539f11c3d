import assert from "node:assert/strict";
import { test } from "node:test";
import { openGame, page, playToTheEnd, status, waitFor } from "./harness";

// What must be on the table at the end of each.
const pictures = {
  "poly_y.gdl": ".mosaic .piece",
  "carcassonne.gdl": ".tiles .wall",
  "backgammon.gdl": ".track .tray",
  "magic.gdl": ".card.printed",
  "hearts.gdl": ".ring-of-zones .card.playing",
  "stratego.gdl": ".squares .piece",
  "connect_four.kif": ".squares .piece",
};

for (const [file, picture] of Object.entries(pictures)) {
  test(`${file} is played to the end by clicking`, async () => {
    await openGame(`0/${file}`);
    assert.ok((await playToTheEnd()) >= 3, "moves were made on the table");
    assert.match(await status(), /(wins?|draw)\. (Goals|Scores): /);
    assert.ok((await page.locator(picture).count()) > 0);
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

test("a narrow window holds a whole game of cards", async () => {
  await openGame("0/goofspiel.gdl", [], { width: 360, height: 640 });
  assert.equal(await playToTheEnd(), 12);
  assert.ok(await page.locator(".holder").evaluate((holder) => holder.scrollWidth <= holder.clientWidth));
});
