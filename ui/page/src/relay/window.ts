// A browser may keep a public site from reaching this machine, but it lets the site open this page of the
// server's. The page names the site that each message came from, and the server decides whether to hear it.
import { post, relayPath } from "./post";

addEventListener("message", ({ data, origin, ports: [port] }: MessageEvent<unknown>) => {
  if (typeof data !== "string" || !port) return;
  void post(relayPath, data, { "Ludex-Opener": origin }).then((reply) => port.postMessage(reply));
});
(window.opener as Window | null)?.postMessage("open", "*");
