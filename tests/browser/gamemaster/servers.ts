// What the relay's tests and the trials against Stanford's manager both need. All of it is on loopback.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { siteName, type Tab, type Tabs } from "./tabs";

/** A line of the log of `ludex serve --json`. */
export interface Event {
  event: string;
  text: string;
  port?: number;
  move?: string;
  seconds?: number;
}

export class Player {
  private constructor(
    private readonly process: ChildProcess,
    readonly address: string,
    readonly log: Event[],
  ) {}

  static async start(ludex: string, options: string[]): Promise<Player> {
    const started = spawn(ludex, ["serve", "--port", "0", "--json", "--seed", "1", ...options], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    process.on("exit", () => started.kill());
    const log: Event[] = [];
    const lines = createInterface(started.stdout).on("line", (line) => log.push(JSON.parse(line) as Event));
    await once(lines, "line");
    return new Player(started, `http://127.0.0.1:${log[0]?.port ?? 0}`, log);
  }

  async ask(message: string, origin: string): Promise<string> {
    const request = { method: "POST", body: message, headers: { origin } };
    return (await fetch(`${this.address}/gamemaster`, request)).text();
  }

  async stop(): Promise<void> {
    if (this.process.kill()) await once(this.process, "exit");
  }
}

/** Serves the relay page, and whatever `read` gives for a path. */
export class Site {
  private constructor(
    private readonly server: Server,
    readonly port: number,
    readonly relay: string,
  ) {}

  static async start(ludex: string, read: (path: string) => string | Buffer | undefined): Promise<Site> {
    const relay = execFileSync(ludex, ["generate", "gamemaster"], { encoding: "utf8" });
    const server = createServer(({ url = "" }, response) => {
      const body = url === "/ludex.html" ? relay : read(url);
      const type = url.endsWith(".js") ? "text/javascript" : "text/html";
      response.writeHead(body === undefined ? 404 : 200, { "Content-Type": type }).end(body);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return new Site(server, (server.address() as AddressInfo).port, relay);
  }

  get origin(): string {
    return `http://${siteName}:${this.port}`;
  }

  openRelay(tabs: Tabs, player: Player): Promise<Tab> {
    return tabs.open(`${this.origin}/ludex.html#server=${player.address}`);
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}

export function waitForStatus(relay: Tab, text: string): Promise<void> {
  return relay.waitFor(`document.getElementById("status").textContent.includes(${JSON.stringify(text)})`);
}

export async function connectThroughWindow(relay: Tab): Promise<void> {
  await waitForStatus(relay, "Nothing answers");
  await relay.evaluate(`document.getElementById("window").click()`);
}
