import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, goHome, openGame, page, restart, waitFor } from "./harness";

const sticks = `role(me)
var pile : 0..5 = 5
phase play by me { legal(take(N)) :- N in 1..2 & N <= pile  take(N) :: pile -= N }
terminal :- pile = 0
goal(me, 100)
`;

function offered(): Promise<string[]> {
  return page.locator(".choices .move").allInnerTexts();
}

test("rules are checked as they are typed, restarted and explained", async () => {
  writeFileSync(join(folder, "sticks.gdl"), sticks);
  await openGame("1/sticks.gdl");
  await page.getByRole("tab", { name: "Rules" }).click();
  await page.getByPlaceholder("A move or a fact").fill("take 4");
  await page.keyboard.press("Enter");
  await page.getByText("take(4) is not legal for me").waitFor();
  assert.match(await page.locator(".reasons").innerText(), /4 is not in 1\.\.2/);

  await page.getByRole("textbox", { name: "Rules" }).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("legal(take(4)) :- pyle > 3");
  await page.getByText(/6:19 .*pyle.*did you mean pile/).waitFor();
  assert.equal(await page.locator(".cm-lintRange").first().innerText(), "pyle");
  for (let letter = 0; letter < "pyle > 3".length; ++letter) await page.keyboard.press("Backspace");
  await page.keyboard.insertText("pile > 3");
  await restart();
  assert.deepEqual(await offered(), ["take 1", "take 2", "take 4"]);
});

test("a restart reads a file that was saved elsewhere", async () => {
  writeFileSync(join(folder, "heap.gdl"), sticks);
  await openGame("1/heap.gdl");
  writeFileSync(join(folder, "heap.gdl"), sticks.replace("1..2", "2..3"));
  await restart();
  assert.deepEqual(await offered(), ["take 2", "take 3"]);
});

test("text from an opened file stays text", async () => {
  const [tag, other] = ["<b/id=injected>me</b>", "<img/src=x>"];
  const rules = `; <i id=injected>\n(role ${tag}) (init (at ${other}))
    (legal ${tag} ${other}) (legal ${tag} wait)
    (<= (next over) (true (at ?x))) (<= terminal (true over)) (goal ${tag} 100)`;
  await goHome();
  const file = { name: "<i id=injected>.kif", mimeType: "", buffer: Buffer.from(rules) };
  await page.locator('input[type="file"]').setInputFiles(file);
  await waitFor("to-move");
  assert.equal(await page.locator(".nameplate b").innerText(), tag);
  await page.getByRole("button", { name: other }).click();
  await waitFor("over");
  assert.equal(await page.locator("#injected, main img").count(), 0);
});
