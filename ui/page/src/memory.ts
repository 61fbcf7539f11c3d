// What outlasts a reload of this tab: edited rules, and the match in progress.
import type { Rules, Seating } from "./protocol";

export interface Remembered {
  rules: Rules;
  /** The text as it was read, which differs from the rules' if they were edited. */
  original: string;
  seating: Seating | null;
  match: string;
}

const prefix = "ludex 1 ";

export function recall(key: string): Remembered | null {
  try {
    return JSON.parse(sessionStorage.getItem(prefix + key) ?? "null") as Remembered | null;
  } catch {
    return null;
  }
}

/** The page works on without it, if the browser will not store it. */
export function remember(key: string, value: Remembered): void {
  try {
    sessionStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {
    return;
  }
}
