// Chromium over its DevTools pipe. Playwright keeps every page in the foreground, so it has no hidden tabs.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { executablePath } from "../chromium";

/** Chromium takes this name for 127.0.0.1, but unlike that address it gives no secure context. */
export const siteName = "site.test";

const flags = [
  ...["--headless", "--no-sandbox", "--no-first-run", "--disable-gpu", "--remote-debugging-pipe"],
  // Nothing leaves the machine, whatever a page names.
  `--host-resolver-rules=MAP ${siteName} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
  ...["--no-proxy-server", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  // A hidden tab's timers drop to one a minute after a second, in place of five minutes.
  "--enable-features=IntensiveWakeUpThrottling:grace_period_seconds/1",
];

interface Packet {
  id?: number;
  method?: string;
  sessionId?: string;
  result?: unknown;
  error?: { message: string };
}

type Send = <Result>(method: string, params?: object) => Promise<Result>;

export class Tab {
  constructor(readonly send: Send) {}

  /** As if after a click, so that it may open a window. */
  async evaluate<Value>(expression: string): Promise<Value> {
    const { result, exceptionDetails } = await this.send<{
      result: { value: Value; description?: string };
      exceptionDetails?: object;
    }>("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true, userGesture: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  /** It asks from outside, since the tab's own timers may be asleep. */
  async waitFor(condition: string, seconds = 120): Promise<void> {
    const deadline = Date.now() + 1000 * seconds;
    while (!(await this.evaluate<boolean>(`Boolean(${condition})`))) {
      if (Date.now() > deadline) throw new Error(`never true: ${condition}`);
      await sleep(200);
    }
  }

  async visit(url: string): Promise<void> {
    await this.send("Page.navigate", { url });
    await this.waitFor(`location.href === ${JSON.stringify(url)} && document.readyState === "complete"`);
  }

  /** This hides the other tabs. */
  async show(): Promise<void> {
    await this.send("Page.bringToFront");
  }
}

export class Tabs {
  private readonly profile = mkdtempSync(join(tmpdir(), "ludex-tabs-"));
  private readonly process;
  private readonly replies = new EventEmitter();
  private lastId = 0;

  /** Chromium takes the sites on these ports for ones on the internet, and keeps them from this machine. */
  constructor(publicPorts: number[]) {
    const spaces = publicPorts.map((port) => `127.0.0.1:${port}=public`).join(",");
    const own = [`--ip-address-space-overrides=${spaces}`, `--user-data-dir=${this.profile}`];
    this.process = spawn(executablePath, [...flags, ...own], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    let unread = "";
    (this.process.stdio[4] as Readable).setEncoding("utf8").on("data", (text: string) => {
      const packets = (unread + text).split("\0");
      unread = packets.pop() ?? "";
      for (const packet of packets) this.receive(JSON.parse(packet) as Packet);
    });
  }

  async open(url: string): Promise<Tab> {
    const target = await this.send<object>("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send<Packet>("Target.attachToTarget", { ...target, flatten: true });
    const tab = new Tab((method, params) => this.send(method, params, sessionId));
    await tab.send("Page.enable");
    await tab.visit(url);
    return tab;
  }

  async close(): Promise<void> {
    void this.send("Browser.close");
    await once(this.process, "exit");
    rmSync(this.profile, { recursive: true, maxRetries: 5 });
  }

  async send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const id = ++this.lastId;
    (this.process.stdio[3] as Writable).write(JSON.stringify({ id, method, params, sessionId }) + "\0");
    const [{ result, error }] = (await once(this.replies, String(id))) as [Packet];
    if (error) throw new Error(`${method}: ${error.message}`);
    return result as Result;
  }

  private receive(packet: Packet): void {
    if (packet.id !== undefined) this.replies.emit(String(packet.id), packet);
    if (packet.method === "Page.javascriptDialogOpening")
      void this.send("Page.handleJavaScriptDialog", { accept: true }, packet.sessionId);
  }
}
