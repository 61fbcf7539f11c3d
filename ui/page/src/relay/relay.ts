// Gamemaster's side of the protocol. There is no timer here, since a hidden tab's run late: the server keeps
// the clocks, and each step follows from a message or a reply.

/** What one page writes for another in localStorage, under the receiver's identifier. */
export interface Envelope {
  number: string;
  sender: string;
  receiver: string;
  content: string;
}

export function readEnvelope(text: string): Envelope | undefined {
  const [, number, sender, receiver, content] = /^message\((\d+),([^,]+),([^,]+),(.+)\)$/s.exec(text) ?? [];
  return number && sender && receiver && content ? { number, sender, receiver, content } : undefined;
}

export function writeEnvelope({ number, sender, receiver, content }: Envelope): string {
  return `message(${number},${sender},${receiver},${content})`;
}

interface Match {
  moves: string[];
  /** How many of the moves the server is known to have. */
  delivered: number;
}

export class Relay {
  private match: Match | undefined;
  /** A start must not overtake the end of the match before it. */
  private ending: Promise<unknown> = Promise.resolve();

  constructor(private readonly ask: (message: string) => Promise<string>) {}

  /** What the manager should be told, which may be nothing. Throws if the player cannot answer. */
  async answer(player: string, content: string): Promise<string> {
    const [, name, inside = ""] = /^(\w+)\((.*)\)$/s.exec(content) ?? [];
    switch (name) {
      case "ping":
        return this.askUnlessBusy(`ping(${player})`);
      case "start":
        this.match = { moves: [], delivered: 0 };
        await this.ending;
        return this.askUnlessBusy(`start(${player},${inside})`);
      case "play":
        return this.tell("play", player, inside);
      case "stop":
        return this.end(this.tell("stop", player, inside));
      case "abort":
        return this.end(this.ask(`abort(${player})`));
      default:
        throw new Error("The manager sent a message of an unknown kind.");
    }
  }

  private async askUnlessBusy(message: string): Promise<string> {
    const reply = await this.ask(message);
    if (reply === "busy") throw new Error("Ludex is in another match. Each player needs its own server.");
    return reply;
  }

  /** The manager never waits for a player that is not to move, so requests may overlap, or one may fail. */
  private async tell(name: string, player: string, move: string): Promise<string> {
    const { match } = this;
    if (!match) throw new Error("This page missed the start of the match. Abort it, and run it again.");
    if (move !== "[]") match.moves.push(move);
    const count = match.moves.length;
    const parts = [player, match.delivered, ...match.moves.slice(match.delivered)];
    const reply = await this.ask(`${name}(${parts.join(",")})`);
    if (reply === "busy") throw new Error("Ludex is not in this match. Its log says why.");
    match.delivered = Math.max(match.delivered, count);
    return reply;
  }

  private async end(reply: Promise<string>): Promise<string> {
    this.match = undefined;
    this.ending = Promise.allSettled([reply]);
    await reply;
    return "";
  }
}
