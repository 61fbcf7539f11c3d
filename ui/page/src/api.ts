import type { Requests } from "./protocol";

/** Rejects with an Error whose message is fit to show. */
export async function ask<Name extends keyof Requests>(
  name: Name,
  body: Requests[Name][0],
  signal?: AbortSignal,
): Promise<Requests[Name][1]> {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  // The address is relative, so it starts with the page's own token.
  const reply = await fetch(`api/${name}`, request).catch(() => {
    throw new Error("The server does not answer. Start `ludex web`, and open the address that it prints.");
  });
  if (reply.headers.get("Content-Type") !== "application/json") throw new Error(await reply.text());
  const value: unknown = await reply.json();
  if (!reply.ok) throw new Error((value as { error: string }).error);
  return value as Requests[Name][1];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
