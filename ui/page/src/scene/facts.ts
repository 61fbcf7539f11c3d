import { html } from "../dom";
import type { FactTable } from "../protocol";

const mostRows = 500;
const naturally = new Intl.Collator("en", { numeric: true });

// So that p10 comes after p9.
function inOrder(rows: string[][]): string[][] {
  return [...rows].sort((a, b) => naturally.compare(a.join(" "), b.join(" ")));
}

/** Facts that stand alone share one table, and each other name has its own. */
export function drawFacts(tables: FactTable[]): HTMLElement {
  const row = (cells: string[]): HTMLElement =>
    html(
      "tr",
      {},
      cells.map((cell) => html("td", {}, cell)),
    );
  const single = tables.filter((table) => table.rows.length === 1);
  const ofOne = ({ name, rows }: FactTable): HTMLElement =>
    html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, rows[0]?.join(" ") || "yes"));
  const ofMany = ({ name, rows }: FactTable): HTMLElement =>
    html(
      "table",
      {},
      html("caption", {}, name),
      html(
        "tbody",
        {},
        inOrder(rows).slice(0, mostRows).map(row),
        rows.length > mostRows && row([`${rows.length - mostRows} more`]),
      ),
    );
  return html(
    "div",
    { class: "facts" },
    single.length > 0 && html("table", {}, html("tbody", {}, single.map(ofOne))),
    tables.filter((table) => table.rows.length > 1).map(ofMany),
  );
}
