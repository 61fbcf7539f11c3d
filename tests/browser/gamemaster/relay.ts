// The relay page, in a hidden tab, under a small manager that speaks Gamemaster's protocol.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { connectThroughWindow, Player, Site, waitForStatus } from "./servers";
import { type Tab, Tabs } from "./tabs";

const ludex = process.argv[2] ?? "ludex";

const managerPage = `<script>
  let sent = 0;
  const replies = [];
  const tell = (content) =>
    localStorage.setItem("ludex", "message(" + ++sent + ",manager,ludex," + content + ")");
  addEventListener("storage", ({ key, newValue }) => key === "manager" && replies.push(newValue));
</script>`;

// Each takes one or two of seven stones, and whoever takes the last wins.
const rules = `ruleset(${[
  "role(left),role(right),init(control(left)),init(stones(7)),size(1),size(2)",
  "legal(takeAway(N)) :- size(N) & stones(S) & leq(N,S)",
  "takeAway(N) :: stones(S) & minus(S,N,T) ==> ~stones(S) & stones(T)",
  "takeAway(_) :: control(R) & role(Q) & distinct(Q,R) ==> ~control(R) & control(Q)",
  "terminal :- stones(0),goal(R,100) :- role(R) & ~control(R)",
].join(",")})`;

const otherPages = new Map<string, string>();
const nearby = await Site.start(ludex, (path) => otherPages.get(path) ?? managerPage);
const distant = await Site.start(ludex, () => managerPage);
const stranger = await Site.start(ludex, () => managerPage);
const allowed = [nearby, distant].flatMap((site) => ["--allow-origin", site.origin]);
const player = await Player.start(ludex, [...allowed, "--agent", "alphabeta", "--engine", "relational"]);
const tabs = new Tabs([distant.port, stranger.port]);

after(async () => {
  await Promise.all([tabs.close(), player.stop()]);
  for (const site of [nearby, distant, stranger]) site.stop();
});

async function playFromAHiddenTab(site: Site, relay: Tab): Promise<void> {
  await waitForStatus(relay, "Connected");
  // A hidden tab's timers may sleep for a minute, so the page must do without.
  await relay.evaluate("window.setTimeout = window.setInterval = window.requestAnimationFrame = null");
  const manager = await tabs.open(`${site.origin}/manager.html`);
  await relay.waitFor("document.hidden");
  const ask = async (...contents: string[]) => {
    await manager.evaluate(`replies.length = 0; ${JSON.stringify(contents)}.forEach(tell)`);
    await manager.waitFor("replies.length");
    return manager.evaluate<string[]>("replies");
  };
  assert.deepEqual(await ask("ping()"), ["message(1,ludex,manager,ready)"]);
  // The manager's page is left in mid-match, and another match starts.
  assert.deepEqual(await ask(`start(right,${rules},60,60)`), ["message(2,ludex,manager,ready)"]);
  assert.deepEqual(await ask(`start(left,${rules},60,60)`), ["message(3,ludex,manager,ready)"]);
  assert.deepEqual(await ask("play([])"), ["message(4,ludex,manager,takeAway(1))"]);
  // The manager does not wait for a player whose turn it is not.
  const twice = ["play(takeAway(1))", "play(takeAway(1))"];
  assert.deepEqual(await ask(...twice), ["message(6,ludex,manager,takeAway(2))"]);
  const again = ["play(takeAway(2))", "play(takeAway(2))"];
  assert.deepEqual(await ask(...again), ["message(8,ludex,manager,takeAway(1))"]);
  player.log.length = 0;
  assert.deepEqual(await ask("stop(takeAway(1))", `start(left,${rules},60,60)`), [
    "message(10,ludex,manager,ready)",
  ]);
  assert(player.log.some(({ text }) => text.includes("5 steps, goal 100 for left, goal 0 for right")));
}

test("the relay plays from a hidden tab", async () => {
  await playFromAHiddenTab(nearby, await nearby.openRelay(tabs, player));
});

test("a site that may not reach this machine plays through a window", async () => {
  const relay = await distant.openRelay(tabs, player);
  await connectThroughWindow(relay);
  await playFromAHiddenTab(distant, relay);
});

test("a link cannot name another server, and an address is never run as a script", async () => {
  // The default port may be somebody's real player.
  const edited = nearby.relay.replace(/(?<=var server = ').*(?=')/, player.address);
  assert.notEqual(edited, nearby.relay);
  otherPages.set("/edited.html", edited);
  const relay = await tabs.open(`${nearby.origin}/edited.html#server=${nearby.origin}`);
  assert.equal(await relay.evaluate<string>("server"), player.address);
  const opened = await relay.evaluate<string>(`new Promise((resolve) => {
    window.open = resolve;
    server = "javascript://%0Avoid(0)";
    document.getElementById("window").click();
  })`);
  assert.match(opened, /^http:\/\//);
});

test("the window does not let in a site that was not allowed", async () => {
  const relay = await stranger.openRelay(tabs, player);
  await connectThroughWindow(relay);
  await waitForStatus(relay, `a web page of the origin ${stranger.origin} sent this`);
  const command = await relay.evaluate<string>(`document.getElementById("command").textContent`);
  const { port } = new URL(player.address);
  assert.equal(command, `ludex serve --allow-origin ${stranger.origin} --port ${port}`);
});
