export const relayPath = "/gamemaster";

/** The status is 0 if there was no reply, or the browser withheld it. */
export interface Reply {
  status: number;
  text: string;
}

export async function post(url: string, body: string, headers: Record<string, string> = {}): Promise<Reply> {
  try {
    const response = await fetch(url, { method: "POST", body, headers });
    return { status: response.status, text: await response.text() };
  } catch {
    return { status: 0, text: "" };
  }
}
