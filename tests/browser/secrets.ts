import assert from "node:assert/strict";
import { test } from "node:test";
import { openGame, page, waitFor } from "./harness";

test("a card stays face down until the match is revealed, and beliefs are shown", async () => {
  await openGame("0/kuhn_poker.gdl", ["mccfr", "human"]);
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
  await page.getByText("What first believes").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Reveal all" }).click();
  await page.getByText(/first chose/).waitFor();
  assert.match(await page.locator(".thought .chosen .bar").innerText(), /^\d+%$/);
  assert.equal(await page.locator(".table .card.playing").count(), 2);
});

test("people who share a screen hand it over behind a curtain", async () => {
  await openGame("0/kuhn_poker.gdl", ["human", "human"]);
  await page.getByRole("button", { name: "Show first's view" }).click();
  await page.getByRole("tab", { name: "Thinking" }).click();
  await page.locator("#panel-Thinking").getByRole("button", { name: "second" }).click();
  await page.getByText("What second believes").waitFor();
  await page.getByRole("tab", { name: "Facts" }).click();
  await page.getByRole("tab", { name: "Rules" }).click();
  await page.getByLabel("A move or a fact").fill("call");
  await page.keyboard.press("Enter");
  await page.getByText("call is not legal").waitFor();
  await page.locator(".choices").getByRole("button", { name: "check" }).click();
  await page.getByText("Hand over to second.").waitFor();
  // Closed tabs count too.
  assert.equal(await page.locator(".card, .log li, .facts tr, .reasons li, [data-key=view]").count(), 0);
  assert.doesNotMatch((await page.locator("main").textContent()) ?? "", /♠/);
  await page.getByRole("button", { name: "Show second's view" }).click();
  await waitFor("to-move");
  assert.match(await page.locator(".seat.bottom .nameplate").innerText(), /second/);
});
