// Finds Chromium. Without it the process exits with 77, to skip.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.LUDEX_CHROMIUM ?? paths.find((path) => existsSync(path));
  if (found !== undefined) return found;
  console.log("Skipped: there is no chromium on the PATH, and LUDEX_CHROMIUM is not set.");
  process.exit(77);
}

export const executablePath = findChromium();
