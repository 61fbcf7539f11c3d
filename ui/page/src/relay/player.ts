// A player for Gamemaster that passes everything to `ludex serve`.
import { Connection } from "./connection";
import { type Envelope, readEnvelope, Relay, writeEnvelope } from "./relay";

/** They are global variables, as in Gamemaster's own players, where its tools expect to set them. */
const settings = window as unknown as Record<"player" | "manager" | "server", string>;
const connection = new Connection(() => settings.server, connect);
const relay = new Relay((message) => connection.ask(message));
let latest: Envelope | undefined;

function part(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no ${id}`);
  return found;
}

function say(text: string, isTrouble = false): void {
  part("status").textContent = text;
  part("status").classList.toggle("trouble", isTrouble);
  document.title = `${isTrouble ? "(!) " : ""}${settings.player} - Ludex`;
}

function complain(error: unknown): void {
  const text = error instanceof Error ? error.message : String(error);
  say(text, true);
  log(text);
}

function log(text: string): void {
  const lines = part("log");
  lines.prepend(`${new Date().toLocaleTimeString()}  ${text.slice(0, 200)}\n`);
  if (lines.childNodes.length > 500) lines.lastChild?.remove();
}

function connect(): void {
  const port = /:(\d+)\/?$/.exec(settings.server)?.[1] ?? "9147";
  const hasSite = window.origin.startsWith("http");
  const site = hasSite ? window.origin : "SITE";
  part("command").textContent = `ludex serve --allow-origin ${site}${port === "9147" ? "" : ` --port ${port}`}`;
  if (!hasSite) {
    say("This page must come from the manager's site. Add it there as a player.", true);
  } else if (!/^[a-z0-9][\w.-]*$/.test(settings.player)) {
    say("An identifier is one word that starts with a small letter.", true);
  } else {
    say("Connecting...");
    relay.answer(settings.player, "ping()").then(() => say("Connected. Ludex is ready."), complain);
  }
}

async function receive(envelope: Envelope): Promise<void> {
  const { number, sender, receiver, content } = (latest = envelope);
  log(`${sender}: ${content}`);
  const answer = await relay.answer(receiver, content);
  // The manager has gone on without it.
  if (latest !== envelope) return;
  say(/^(ping|stop|abort)/.test(content) ? "Connected. Ludex is ready." : "Ludex is in a match.");
  if (answer === "") return;
  const reply = { number, sender: receiver, receiver: sender, content: answer };
  localStorage.setItem(sender, writeEnvelope(reply));
  log(`${receiver}: ${answer}`);
}

addEventListener("storage", ({ key, newValue }) => {
  const envelope = key === settings.player ? readEnvelope(newValue ?? "") : undefined;
  if (envelope?.sender === settings.manager && envelope.receiver === key) receive(envelope).catch(complain);
});

for (const input of document.querySelectorAll<HTMLInputElement>(".settings input")) {
  const name = input.name as keyof typeof settings;
  // The address keeps them through a reload, and lets each tab have its own.
  const kept = () => new URLSearchParams(location.hash.slice(1));
  const linked = kept().get(name) ?? settings[name];
  // Anybody can send a link, so one must not hand the match to another computer.
  const isLocal = /^(https?:\/\/)?(localhost|127\.0\.0\.1|\[::1\])(:\d+)?\/?$/i.test(linked);
  if (name !== "server" || isLocal) settings[name] = linked;
  input.value = settings[name];
  input.addEventListener("change", () => {
    const changed = kept();
    changed.set(name, (settings[name] = input.value.trim()));
    history.replaceState(null, "", `#${changed.toString()}`);
    connect();
  });
}
part("connect").addEventListener("click", connect);
part("window").addEventListener("click", () => connection.openWindow());
connect();
