import { button, type Child, html } from "../dom";
import type { Place, Reason } from "./protocol";

/** With `show`, each reason leads to its line. */
export function drawReasons(reasons: Reason[], show: ((place: Place) => void) | null): Child {
  const item = ({ holds, text, file, line, because }: Reason): HTMLElement =>
    html(
      "li",
      {},
      holds !== null && html("b", { class: holds ? "yes" : "no" }, holds ? "yes " : "no  "),
      line === null || !show
        ? html("span", {}, text)
        : button(text, () => show({ file, line }), { class: "link" }),
      drawReasons(because, show),
    );
  return reasons.length > 0 && html("ul", {}, reasons.map(item));
}
