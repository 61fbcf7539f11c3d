import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { download, folder, offered, openGame, page, questions, restart } from "./harness";
import { restartServer, upload, visit, waitFor } from "./harness";

const sticks = `role(me)
var pile : 0..5 = 5
phase play by me { legal(take(N)) :- N in 1..2 & N <= pile  take(N) :: pile -= N }
terminal :- pile = 0
goal(me, 100)
`;

async function append(text: string): Promise<void> {
  await page.getByRole("tab", { name: "Rules" }).click();
  await page.getByRole("textbox", { name: "Rules" }).click();
  await page.keyboard.press("Control+End");
  const kept = page.waitForResponse("**/api/keep");
  await page.keyboard.insertText(text);
  await kept;
}

function editorText(): Promise<string | null> {
  return page.locator(".cm-content").textContent();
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
  await page.getByText("This is by the rules with which the match began").waitFor();
  assert.equal(await page.locator(".reasons .link").count(), 0);
  await restart();
  assert.deepEqual(await offered(), ["take 1", "take 2", "take 4"]);
});

test("a restart reads a file that was saved elsewhere", async () => {
  writeFileSync(join(folder, "heap.gdl"), sticks);
  await openGame("1/heap.gdl");
  writeFileSync(join(folder, "heap.gdl"), sticks.replace("1..2", "2..3"));
  await restart();
  assert.deepEqual(await offered(), ["take 2", "take 3"]);

  writeFileSync(join(folder, "heap.gdl"), sticks + "((");
  await page.keyboard.press("F2");
  await page.getByText("The rules have errors").waitFor();
  writeFileSync(join(folder, "heap.gdl"), sticks.replace("1..2", "3..4"));
  await page.reload();
  await page.getByRole("button", { name: "take 4" }).waitFor();

  renameSync(join(folder, "heap.gdl"), join(folder, "mound.gdl"));
  await restart();
  assert.deepEqual(await offered(), ["take 3", "take 4"]);
});

test("an included file follows the disk and other tabs", async () => {
  writeFileSync(join(folder, "most.gdl"), "param most = 2");
  writeFileSync(join(folder, "parts.gdl"), 'include "most.gdl"\n' + sticks.replace("1..2", "1..most"));
  await openGame("1/parts.gdl");
  writeFileSync(join(folder, "most.gdl"), "param most = 3");
  await page.reload();
  await page.getByRole("button", { name: "take 3" }).waitFor();

  // As another tab would.
  const draft = { text: "param most = 4", original: "param most = 3" };
  await page.request.post(new URL("api/keep", page.url()).href, { data: { game: "1/most.gdl", draft } });
  await restart();
  await page.getByRole("button", { name: "take 4" }).waitFor();
  await page.locator("header").getByText("not saved").waitFor();
});

test("edits and a match outlast the server, and Revert asks first", async () => {
  writeFileSync(join(folder, "kept.gdl"), sticks);
  await openGame("1/kept.gdl");
  await page.getByRole("button", { name: "take 1" }).click();
  await waitFor("to-move", 1);
  await append("% my edit");
  await restartServer();
  await page.keyboard.insertText(" ");
  await page.getByText("Not checked: The server does not answer").waitFor();
  assert.equal(await page.locator(".cm-lint-marker").count(), 0);
  writeFileSync(join(folder, "kept.gdl"), sticks + "% on disk");
  await visit("1/kept.gdl");
  await waitFor("to-move", 1);
  await page.getByText("kept.gdl has changed on disk since you edited").waitFor();

  await page.getByRole("tab", { name: "Rules" }).click();
  questions.agree = false;
  await page.getByRole("button", { name: "Revert" }).click();
  assert.match((await editorText()) ?? "", /% my edit$/);
  questions.agree = true;
  await page.getByRole("button", { name: "Revert" }).click();
  await page.getByText("% on disk").waitFor();
});

test("a file that is opened again keeps its edits, or asks", async () => {
  await upload("mine.gdl", sticks);
  await append("% my edit");
  await upload("mine.gdl", sticks);
  await page.getByRole("tab", { name: "Rules" }).click();
  assert.match((await editorText()) ?? "", /% my edit$/);
  assert.deepEqual(questions.asked, []);
  await upload("mine.gdl", sticks.replace("1..2", "2..3"));
  assert.match(questions.asked.join(), /keeps another mine.gdl/);
  await page.getByRole("button", { name: "take 3" }).waitFor();

  // One without edits may be the only copy too.
  questions.agree = false;
  await upload("mine.gdl", sticks.replace("1..2", "3..4"));
  assert.equal(questions.asked.length, 2);
  assert.deepEqual(await offered(), ["take 2", "take 3"]);
});

test("a game of several files is downloaded as one, which plays", async () => {
  await visit("0/kuhn_poker.gdl");
  await page.getByRole("tab", { name: "Rules" }).click();
  await upload("kuhn_poker.gdl", await download("Download"));
  await page.locator(".card.playing").waitFor();
});

test("text from an opened file stays text", async () => {
  const [tag, other] = ["<b/id=injected>me</b>", "<img/src=x>"];
  const rules = `; <i id=injected>\n(role ${tag}) (init (at ${other}))
    (legal ${tag} ${other}) (legal ${tag} wait)
    (<= (next over) (true (at ?x))) (<= terminal (true over)) (goal ${tag} 100)`;
  await upload("<i id=injected>.kif", rules);
  await waitFor("to-move");
  assert.equal(await page.locator(".nameplate b").innerText(), tag);
  await page.getByRole("button", { name: other }).click();
  await waitFor("over");
  assert.equal(await page.locator("#injected, main img").count(), 0);
});
