import { post, relayPath, type Reply } from "./post";

/** The way to `ludex serve`: straight, or through its window once that is open. */
export class Connection {
  private through: { window: Window; origin: string } | undefined;

  constructor(
    private readonly address: () => string,
    onWindow: () => void,
  ) {
    addEventListener("message", ({ origin, source }) => {
      if (origin !== this.origin()) return;
      this.through = { window: source as Window, origin };
      onWindow();
    });
  }

  /** Browsers allow it only after a click. */
  openWindow(): void {
    open(this.origin() + relayPath, "_blank", "popup,width=420,height=160");
  }

  /** Throws unless the server takes the message. */
  async ask(message: string): Promise<string> {
    const { status, text } = await this.send(message);
    if (status === 200) return text;
    throw new Error(
      status === 0
        ? `Nothing answers at ${this.origin()}. Is the command above running? If it is, the browser may ` +
            "keep this site from reaching your computer, so connect through a window."
        : `Ludex says: ${text}`,
    );
  }

  private origin(): string {
    const address = this.address().trim().replace(/\/$/, "").toLowerCase();
    return /^https?:\/\//.test(address) ? address : `http://${address}`;
  }

  private send(message: string): Promise<Reply> {
    const { through } = this;
    if (through?.origin !== this.origin() || through.window.closed)
      return post(this.origin() + relayPath, message);
    return new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }: MessageEvent<Reply>) => {
        port1.close();
        resolve(data);
      };
      through.window.postMessage(message, through.origin, [port2]);
    });
  }
}
