import assert from "node:assert/strict";
import { test } from "node:test";
import { openGame, page, waitFor } from "./harness";

test("a card stays face down until the match is revealed, and beliefs are shown", async () => {
  await openGame("0/kuhn_poker.gdl", ["random", "human"]);
  await waitFor("to-move");
  assert.equal(await page.locator(".seat.top .card.back").count(), 1);
  assert.ok(await page.getByRole("button", { name: "Save match" }).isDisabled());

  await page.getByRole("tab", { name: "Thinking" }).click();
  await page.locator("#panel-Thinking").getByRole("button", { name: "first" }).click();
  await page.getByText("What first believes").waitFor();
  assert.deepEqual(await page.locator(".chances .bar").allInnerTexts(), ["50%", "25%", "25%"]);
  assert.equal(await page.locator(".thought").count(), 0);

  await page
    .locator(".choices")
    .getByRole("button", { name: /check|fold/ })
    .click();
  await page.getByRole("button", { name: "Reveal all" }).click();
  await page.getByText(/first chose/).waitFor();
  assert.equal(await page.locator(".table .card.playing").count(), 2);
});

test("people who share a screen hand it over behind a curtain", async () => {
  await openGame("0/kuhn_poker.gdl", ["human", "human"]);
  await page.getByRole("button", { name: "check" }).click();
  await page.getByText("Hand over to second.").waitFor();
  assert.equal(await page.locator(".card").count(), 0);
  await page.getByRole("button", { name: "Show second's view" }).click();
  await waitFor("to-move");
  assert.match(await page.locator(".seat.bottom .nameplate").innerText(), /second/);
});
