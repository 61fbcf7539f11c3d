import { attempt, button, html } from "./dom";
import type { TextFile } from "./protocol";

/** The last part of a file's or a game's id. */
export function nameOf(id: string): string {
  return id.replace(/^\+|.*\//gs, "");
}

/** Such as "Connect Four" for connect_four.gdl. */
export function titleOf(name: string): string {
  const words = name
    .replace(/\.gdl$/i, "")
    .replace(/\.kif$/i, " (KIF)")
    .split("_");
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(" ");
}

async function readUpload(file: File): Promise<TextFile> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encodings: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };
  const text = new TextDecoder(encodings[bytes.slice(0, 2).join()] ?? "utf-8").decode(bytes);
  return { name: file.name, text: text.replace(/\r\n?/g, "\n") };
}

export function uploadButton(label: string, onFile: (file: TextFile) => unknown): HTMLElement {
  const input = html("input", { type: "file", hidden: true, "aria-label": label });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) attempt(async () => onFile(await readUpload(file)));
    input.value = "";
  });
  return html(
    "span",
    {},
    button(label, () => input.click()),
    input,
  );
}

export function download(file: TextFile): void {
  const href = URL.createObjectURL(new Blob([file.text], { type: "text/plain" }));
  html("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
