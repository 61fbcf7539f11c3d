// What the server sends: see ui/web/json.cpp, and ui/scene/scene.h for the meaning of a scene.
import type { AuthorsRequests, KeptDraft, Reason, Rules } from "./project/protocol";

export interface Region {
  isPath: boolean;
  colour: string;
  sides: string;
}

export interface Piece {
  id: string;
  shape: string;
  colour: string;
  label: string;
  name: string;
  text: string;
  cost: string;
  badge: string;
  notes: string[];
  count: number;
  turned: boolean;
  dx: number;
  dy: number;
  regions: Region[];
  emblems: Piece[];
}

export interface Cell {
  id: string;
  x: number;
  y: number;
  name: string;
  label: string;
  shape: string;
  colour: string;
  pieces: Piece[];
  decides: boolean;
}

export interface Heading {
  at: number;
  text: string;
}

export interface Board {
  kind: "squares" | "hexes" | "graph" | "mosaic" | "tiles" | "track";
  title: string;
  colour: string;
  cells: Cell[];
  links: [number, number][];
  sides: { colour: string; cells: number[] }[];
  columns: Heading[];
  rows: Heading[];
}

export interface Zone {
  id: string;
  title: string;
  owner: number | null;
  row: number;
  small: boolean;
  ofDice: boolean;
  faceDown: number;
  pieces: Piece[];
}

export interface Counter {
  owner: number | null;
  name: string;
  value: string;
}

export interface FactTable {
  name: string;
  rows: string[][];
}

export interface Move {
  move: string;
  label: string;
  description: string;
  clicks: string[][];
  preview: Piece | null;
}

export interface Scene {
  advised: boolean;
  boards: Board[];
  zones: Zone[];
  counters: Counter[];
  facts: FactTable[];
  drawnFacts: FactTable[];
  moves: Move[];
  phase: Caption;
  /** What the viewer should do now, if the rule file says. */
  prompt: string;
  note: string;
}

/** The author's words for the game or a phase. Either may be empty. */
export interface Caption {
  name: string;
  description: string;
}

export interface Role {
  id: string;
  name: string;
  colour: string;
  player: string;
  isChance: boolean;
  goal: number | null;
  score: number | null;
}

export interface Candidate {
  move: string;
  label: string;
  value: number | null;
  visits: number;
  proved: boolean;
  probability: number | null;
}

export interface Thought {
  role: number;
  step: number | null;
  move: string;
  label: string;
  value: number | null;
  solved: boolean;
  nodes: number;
  playouts: number;
  seconds: number;
  note: string;
  moves: Candidate[];
  mainLine: { role: number; words: string }[];
}

export interface Snapshot {
  roles: Role[];
  step: number;
  length: number;
  viewer: number | null;
  hidden: boolean;
  seesAll: boolean;
  keepsSecrets: boolean;
  curtain: boolean;
  nextViewer: number | null;
  peopleToMove: number[];
  over: boolean;
  /** The match has been played to its end, though an earlier step may be shown. */
  finished: boolean;
  played: boolean;
  /** Why the server could not store the match, if it could not. */
  unstored: string;
  fault: string;
  canUndo: boolean;
  scene: Scene;
  /** A sentence stands alone. Other words name a move of the role, or without one a percept. */
  log: { step: number; role: number | null; words: string; isSentence: boolean }[];
  caption: Caption;
  /** Why the game ended, if the rule file says and the viewer may know. */
  result: string;
  thoughts: Thought[];
}

export interface Beliefs {
  role: number;
  guessed: boolean;
  exact: boolean;
  found: boolean;
  places: {
    title: string;
    owner: number | null;
    holdsPieces: boolean;
    chances: { piece: Piece; probability: number }[];
  }[];
}

/** Values are the goals that the player could expect. */
export interface JudgedMove {
  /** The one before the move. */
  step: number;
  played: Move;
  best: Move;
  playedValue: number | null;
  bestValue: number | null;
  proved: boolean;
}

export interface Review {
  choices: number;
  /** Those of the choices that have been judged so far. */
  moves: JudgedMove[];
}

export interface GameFacts {
  players: string[];
  agents: string[];
  lists: string[];
}

export interface TextFile {
  name: string;
  text: string;
}

export interface Seating {
  seats: string[];
  setups: Record<string, string>;
  seconds: number;
}

export interface Kept {
  draft: KeptDraft | null;
  /** The game's latest, and whether to go on with it. */
  match: string;
  resumes: boolean;
}

export interface OpenedMatch {
  match: string;
  snapshot: Snapshot;
  /** Of its rules. */
  version: string;
  parameters: Record<string, string>;
  seating: Seating;
  notices: string[];
  /** The game's other matches in which a person moved. */
  others: { match: string; started: string; length: number }[];
}

type OfMatch<Fields = unknown> = Fields & { match: string };

/** Each request's body and its reply. */
export interface Requests extends AuthorsRequests {
  recall: [{ game: string }, Kept];
  forget: [{ game: string }, object];
  start: [Seating & { rules: Rules; saved?: TextFile; replaces: string }, OpenedMatch];
  resume: [OfMatch, OpenedMatch];
  show: [OfMatch, Snapshot];
  step: [OfMatch<{ step: number }>, Snapshot];
  play: [OfMatch<{ step: number; move: string; dropLater: boolean }>, Snapshot];
  undo: [OfMatch<{ dropLater: boolean }>, Snapshot];
  go: [OfMatch<{ step: number }>, Snapshot];
  boards: [OfMatch<{ step: number }>, Board[]];
  look: [OfMatch<{ role: number | null }>, Snapshot];
  reveal: [OfMatch, Snapshot];
  hint: [OfMatch, Thought];
  beliefs: [OfMatch<{ role: number }>, Beliefs];
  why: [OfMatch<{ question: string }>, Reason[]];
  review: [OfMatch<{ role: number; seconds: number; thinks: boolean }>, Review];
  save: [OfMatch, { text: string }];
}
