// What an author's requests send and get: see ui/web/project/.
import type { GameFacts, Scene } from "../protocol";

/** A file of a game: "" is its main file, a bare name a library, and any other a path from the main file. */
export type PartName = string;

export interface Place {
  file: PartName;
  line: number;
  column?: number;
}

export interface Reason {
  holds: boolean | null;
  text: string;
  file: PartName;
  line: number | null;
  because: Reason[];
}

export interface Problem extends Required<Place> {
  severity: "error" | "warning" | "note";
  length: number;
  message: string;
}

export interface FileEntry {
  id: string;
  isMatch: boolean;
  /** As its rules give it, if they do. */
  name: string;
  /** The one at the top of the file. */
  comment: string;
  isEdited: boolean;
  /** The game that includes it, if it is no game itself. */
  partOf: string | null;
}

export interface Catalogue {
  files: FileEntry[];
  /** Their paths. An id starts with an index here, and 0 is that of the bundled rulesets. */
  folders: string[];
  /** Games that are in no folder. Their ids start with "+". */
  loose: string[];
  templates: { kind: string; id: string; comment: string }[];
  game: string;
  parameters: Record<string, string>;
  setups: Record<string, string>;
  hasBudget: boolean;
}

export interface RuleText {
  file: string;
  name: string;
  text: string;
  /** The texts of included files, by id. */
  edits: Record<string, string>;
}

export interface Rules extends RuleText {
  parameters: Record<string, string>;
}

export interface KeptDraft {
  text: string;
  original: string;
}

export interface Part {
  id: string;
  name: PartName;
  isLibrary: boolean;
  isMissing: boolean;
}

export interface Parameter {
  name: string;
  value: string;
  /** As its declaration has it, which may be a formula. */
  usual: string;
  lowest: number | null;
  highest: number | null;
  choices: string[];
  remark: string;
  isMinor: boolean;
}

export interface Parameters {
  parameters: Parameter[];
  /** Those of the request that the rules have. */
  settings: Record<string, string>;
  problem: string;
}

/** A reason as `ludex test --json` gives it. */
export interface TestReason {
  kind: string;
  holds: boolean;
  summary: string;
  file?: PartName;
  line?: number;
  because: TestReason[];
}

type Interval = [number, number] | null;

export interface BalanceResult {
  games: number;
  draw_rate: number | null;
  mean_turns: number | null;
  seats: {
    role: string;
    mean_goal: number;
    mean_goal_interval: Interval;
    win_share: number | null;
    win_share_interval: Interval;
  }[];
  findings: string[];
  notes: string[];
}

/** What each command prints with --json, as far as the page reads it. */
export interface Results {
  test: {
    passed: number;
    failed: number;
    tests: (Required<Place> & { name: string; passed: boolean; message?: string; because?: TestReason[] })[];
  };
  balance: BalanceResult & { parameter?: string; variants?: (BalanceResult & { value: string })[] };
  train: {
    games: number;
    games_in_all: number;
    kept_the_start: boolean;
    output: string;
    against_auto: { score: number; low: number; high: number; games: number; trusted: boolean };
    curve: { games: number; mean_goal: number }[];
  };
}

export type Command = keyof Results;

export interface Job<Result = unknown> {
  stage: "running" | "done" | "failed" | "cancelled";
  task: string;
  share: number;
  seconds: number;
  notes: string[];
  result: Result | null;
  /** The HTML report, if the command wrote one. */
  page: string;
  /** Of its rules. */
  version: string;
  parameters: Record<string, string>;
  /** If this one was cancelled or has failed, the last that finished. */
  earlier?: Job | null;
}

export interface JobOptions {
  games?: number;
  vary?: string;
  seconds?: number;
}

/** Lines and characters count from 0. */
export interface Cursor {
  rules: RuleText;
  file: PartName;
  line: number;
  character: number;
}

export interface Completions {
  from: number;
  items: { sort: "variable" | "symbol" | "builtIn" | "keyword" | "file"; text: string; detail: string }[];
}

/** Why a file was left as it is. To answer with yes, ask again `over` that version. */
export interface Conflict {
  question: string;
  version: string;
}

interface OfJob {
  game: string;
  command: Command;
}

export interface AuthorsRequests {
  files: [unknown, Catalogue];
  read: [{ file: string }, { text: string }];
  thumbnail: [{ file: string }, Scene];
  keep: [{ game: string; draft: KeptDraft | null; expected?: string }, { kept: boolean }];
  write: [KeptDraft & { file: string; over: string }, Conflict | null];
  writeNetwork: [{ rules: Rules; over: string }, Conflict | null];
  create: [{ file: string; text: string }, object];
  new: [{ name: string; folder: number | null } & ({ kind: string } | { rules: RuleText }), { game: string }];
  whole: [{ rules: RuleText }, { text: string }];
  parts: [{ rules: RuleText }, { parts: Part[]; version: string }];
  check: [{ rules: Rules }, { diagnostics: Problem[]; game: GameFacts | null }];
  parameters: [{ rules: Rules }, Parameters | null];
  complete: [Cursor, Completions];
  hover: [Cursor, { from: number; to: number; code: string; remark: string } | null];
  define: [Cursor, Place | null];
  format: [{ rules: RuleText; file: PartName }, { text: string } | null];
  run: [OfJob & JobOptions & { rules: Rules }, Job];
  job: [OfJob, Job | null];
  cancel: [OfJob, Job | null];
}
