import { ask } from "./api";
import { clearComplaint, complain } from "./dom";
import type { Board, Move, Piece, Scene, Snapshot, Thought } from "./protocol";
import { remember, remembered } from "./remembered";
import { changesBetween, noMove, stepBeforeLastMove } from "./scene/last_move";

function piecesOf(scene: Scene): Piece[] {
  return [...scene.boards.flatMap((board) => board.cells), ...scene.zones].flatMap((place) => place.pieces);
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

function viewpointOf({ hidden, seesAll, viewer }: Snapshot): string {
  return hidden && !seesAll ? String(viewer ?? "curtain") : "all";
}

/** Whether this tab had paused the match before it was reloaded. */
export function wasPaused(id: string): boolean {
  return remembered("paused") === id;
}

/** One match on the server, which the page drives a step at a time so that each can be seen. */
export class Match {
  hint: Thought | null = null;
  /** A move to mark at this step, as a hint's is, whether or not the viewer may make it. */
  suggestion: Move | null = null;
  /** Whether steps follow one another without being asked for. */
  running = false;
  lastMove = noMove;

  // Every action of the user's starts a new turn, and replies to an earlier one are dropped.
  private turn = 0;
  private waiting = false;
  private replaying = false;
  private drawnAt = 0;
  private lateDraw?: ReturnType<typeof setTimeout>;
  private share = 0; // of the pace, for which the present scene stays
  private sought: number | null = null; // the step that was asked for, until it is shown
  private going: Promise<unknown> = Promise.resolve();
  private readonly pictures = new Map<number, Board[]>(); // of the latest steps, as this viewer saw them

  constructor(
    readonly id: string,
    public now: Snapshot,
    private readonly pace: () => number,
    private readonly onChange: () => void,
  ) {}

  /** Those that the viewer may make now. */
  get moves(): Move[] {
    return this.waiting ? [] : this.now.scene.moves;
  }

  /** It changes whenever what is shown may not be known to the next viewer. */
  get viewpoint(): string {
    return [this.id, viewpointOf(this.now)].join();
  }

  /** Whether steps come too fast to be watched. */
  get isFleeting(): boolean {
    return this.running && this.canGoOn && this.pace() === 0;
  }

  get canGoOn(): boolean {
    const now = this.now;
    if (this.replaying && now.step < now.length) return !now.curtain;
    return !now.over && !now.fault && now.peopleToMove.length === 0;
  }

  async play(move: Move): Promise<void> {
    const { step, length } = this.now;
    if (!this.mayDropLaterSteps()) {
      this.onChange();
      return;
    }
    this.replaying = false;
    return this.act(ask("play", { match: this.id, step, move: move.move, dropLater: step < length }), true);
  }

  async undo(): Promise<void> {
    const dropLater = this.now.step < this.now.length;
    if (this.mayDropLaterSteps()) await this.act(ask("undo", { match: this.id, dropLater }), false);
  }

  goTo(wanted: number): Promise<void> {
    const step = Math.max(0, Math.min(wanted, this.now.length));
    this.replaying = true;
    // One at a time, so that they arrive in order. Those that are overtaken meanwhile are not sent.
    const turn = this.turn + 1;
    const reply = this.going.then(() => (turn === this.turn ? ask("go", { match: this.id, step }) : this.now));
    this.going = reply.catch(() => null);
    return this.act(reply, false, step);
  }

  // These two count from the step that was last asked for, since keys repeat faster than replies come.
  back(): Promise<void> {
    return this.goTo((this.sought ?? this.now.step) - 1);
  }

  async suggest(step: number, move: Move): Promise<void> {
    await this.goTo(step);
    if (this.now.step !== step) return;
    this.hint = null;
    this.suggestion = move;
    this.onChange();
  }

  forward(): Promise<void> {
    const { step, length } = this.now;
    if (this.sought !== null || step < length) return this.goTo((this.sought ?? step) + 1);
    return this.act(ask("step", { match: this.id, step }), false);
  }

  lookAs(role: number | null): Promise<void> {
    return this.act(ask("look", { match: this.id, role }), this.running);
  }

  reveal(): Promise<void> {
    return this.act(ask("reveal", { match: this.id }), false);
  }

  setRunning(running: boolean): Promise<void> {
    this.replaying = this.now.step < this.now.length;
    return this.act(ask("show", { match: this.id }), running);
  }

  async askForHint(): Promise<void> {
    const turn = this.turn;
    const hint = await ask("hint", { match: this.id });
    if (turn !== this.turn) return;
    this.hint = hint;
    this.onChange();
  }

  close(): void {
    clearTimeout(this.lateDraw);
    ++this.turn;
  }

  private mayDropLaterSteps(): boolean {
    const { step, length } = this.now;
    const question = `The match goes on to step ${length}. Drop all that follows step ${step}?`;
    return step === length || confirm(question);
  }

  private async act(reply: Promise<Snapshot>, running: boolean, sought?: number): Promise<void> {
    const turn = ++this.turn;
    clearComplaint();
    remember("paused", running ? "" : this.id);
    this.sought = sought ?? null;
    this.running = running;
    this.waiting = true;
    const refreshed = reply.catch((error: unknown) => {
      if (turn === this.turn) complain(error);
      return ask("show", { match: this.id }).catch(() => this.now);
    });
    const snapshot = await refreshed;
    if (turn !== this.turn) return;
    const earlier = await this.boardsBeforeLastMove(snapshot);
    if (turn !== this.turn) return;
    this.waiting = false;
    this.sought = null;
    this.show(snapshot, earlier);
    this.share /= 2;
    await this.run(turn);
  }

  private async run(turn: number): Promise<void> {
    while (this.running && this.canGoOn) {
      const { step, length } = this.now;
      const next =
        this.replaying && step < length
          ? ask("go", { match: this.id, step: step + 1 })
          : ask("step", { match: this.id, step });
      try {
        const [snapshot] = await Promise.all([next, sleep(this.share * this.pace())]);
        if (turn !== this.turn) return;
        const earlier = await this.boardsBeforeLastMove(snapshot);
        if (turn !== this.turn) return;
        this.show(snapshot, earlier);
      } catch (error) {
        if (turn !== this.turn) return;
        this.running = false;
        this.onChange();
        throw error;
      }
    }
  }

  // The server is asked only after a jump.
  private async boardsBeforeLastMove(next: Snapshot): Promise<Board[] | null> {
    const furthest = 16;
    const step = stepBeforeLastMove(next);
    const isSameView = viewpointOf(next) === viewpointOf(this.now);
    for (const kept of this.pictures.keys())
      if (!isSameView || kept > next.step || kept < next.step - furthest) this.pictures.delete(kept);
    this.pictures.set(next.step, next.scene.boards);
    if (step === null || next.scene.boards.length === 0) return null;
    return this.pictures.get(step) ?? ask("boards", { match: this.id, step }).catch(() => null);
  }

  private show(next: Snapshot, earlier: Board[] | null): void {
    const before = this.now;
    const counts = new Map(piecesOf(before.scene).map((piece) => [piece.id, piece.count]));
    const arrivals = piecesOf(next.scene).filter((piece) => piece.count > (counts.get(piece.id) ?? 0));
    this.lastMove = earlier ? changesBetween(earlier, next.scene.boards) : noMove;
    this.share = this.timeToSee(before, next, arrivals);
    if (next.step !== before.step || next.viewer !== before.viewer) this.hint = this.suggestion = null;
    this.now = next;
    // Without pauses, drawing every step would only slow the match. One is drawn if the next is slow.
    clearTimeout(this.lateDraw);
    const draw = (): void => {
      this.onChange();
      this.drawnAt = performance.now();
    };
    if (this.isFleeting && performance.now() - this.drawnAt < 250) this.lateDraw = setTimeout(draw, 40);
    else draw();
  }

  // A deal is hurried, and so is a step that shows nothing new.
  private timeToSee(before: Snapshot, next: Snapshot, arrivals: Piece[]): number {
    const isByChance = (step: number): boolean => {
      const entries = next.log.filter((entry) => entry.step === step);
      return entries.every((entry) => entry.role === null || next.roles[entry.role]?.isChance);
    };
    const picture = ({ scene }: Snapshot): string =>
      JSON.stringify([scene.boards, scene.zones, scene.counters.filter((one) => one.owner !== null)]);
    const isDrawn = next.scene.boards.length + next.scene.zones.length > 0;
    if (isDrawn && picture(before) === picture(next)) return 0.1;
    if (isByChance(next.step) && next.step > 1 && isByChance(next.step - 1)) return 0.07;
    return arrivals.length > 0 && piecesOf(next.scene).some((piece) => piece.notes.length > 0) ? 1.6 : 1;
  }
}
