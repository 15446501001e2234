import { html } from "../dom";
import type { Table } from "../page";
import type { Stage } from "../view";

export function tablesView(stage: Stage, tables: Table[]): void {
  for (const { title, columns, numeric, rows } of tables) {
    const row = (tag: "th" | "td", cells: string[]) =>
      html(
        "tr",
        {},
        ...cells.map((cell, i) => html(tag, { class: numeric[i] ? "numeric" : undefined }, cell)),
      );
    const table = html(
      "table",
      { "aria-label": title },
      html("thead", {}, row("th", columns)),
      html("tbody", {}, ...rows.map((cells) => row("td", cells))),
    );
    const scroller = html("div", { tabindex: 0 }, table);
    stage.figures.append(html("section", {}, html("h3", {}, title), scroller));
  }
}
