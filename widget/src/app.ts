/** The frame around the views: title, tabs, and the actions that all share. */

import { Tooltip } from "./chart/tooltip";
import { button } from "./controls";
import { assign, html, onKeys } from "./dom";
import marks from "./marks.css";
import { decode, type Page } from "./page";
import { save } from "./save";
import { statusBar } from "./status";
import type { Store } from "./store";
import style from "./style.css";
import { FONT } from "./text";
import { followTheme } from "./theme";
import type { Stage } from "./view";
import { blocksView } from "./views/blocks";
import { fitView } from "./views/fit";
import { networkView } from "./views/network";
import { statisticsView } from "./views/statistics";
import { sweepView } from "./views/sweep";
import { tablesView } from "./views/tables";
import { tracesView } from "./views/traces";

type Tab = [id: string, label: string, view: (stage: Stage) => void];

function tabsOf({ sweep, histograms, fit, graph, partitions, traces, tables }: Page): Tab[] {
  const tabs: (Tab | null)[] = [
    sweep && ["sweep", "Sweep", (stage) => sweepView(stage, sweep)],
    histograms && ["statistics", "Statistics", (stage) => statisticsView(stage, histograms)],
    fit && ["fit", "Goodness of fit", (stage) => fitView(stage, fit)],
    graph && ["network", "Network", (stage) => networkView(stage, graph)],
    graph && partitions && ["blocks", "Blocks", (stage) => blocksView(stage, graph, partitions)],
    traces && ["traces", "Traces", (stage) => tracesView(stage, traces)],
    tables && ["summary", "Summary", (stage) => tablesView(stage, tables)],
  ];
  return tabs.filter((tab) => tab !== null);
}

function currentTab(store: Store, tabs: Tab[]): Tab | undefined {
  return tabs.find(([id]) => id === store.get("tab")) ?? tabs[0];
}

function tabList(store: Store, tabs: Tab[]): HTMLElement {
  const buttons = tabs.map(([id, label]) =>
    assign(
      button(label, () => store.set("tab", id)),
      { role: "tab" },
    ),
  );
  const list = html("div", { role: "tablist" }, ...buttons);
  const position = () => tabs.indexOf(currentTab(store, tabs) as Tab);
  const step = (by: number) => () => {
    const next = buttons[(position() + by + tabs.length) % tabs.length];
    next.focus();
    next.click();
  };
  onKeys(list, { ArrowLeft: step(-1), ArrowRight: step(1) });
  store.watch(["tab"], () => {
    for (const [i, tab] of buttons.entries()) {
      assign(tab, { "aria-selected": i === position(), tabindex: i === position() ? 0 : -1 });
    }
  });
  return list;
}

export function mount(store: Store, parent: HTMLElement): void {
  const tooltip = new Tooltip();
  const heading = html("header");
  const tabs = html("div");
  const panel = html("div", { role: "tabpanel" });
  const app = html("div", { class: "app" });
  const saveAs = (kind: "svg" | "png", label: string) =>
    button(label, () => save(panel, panel.dataset.tab ?? "figure", kind), `Save as ${label}`);
  const savers = html("span", { class: "joined" }, saveAs("svg", "SVG"), saveAs("png", "PNG"));
  const flip = () => store.set("theme", app.classList.contains("dark") ? "light" : "dark");
  const theme = assign(button("", flip, "Switch between light and dark"), { class: "theme" });
  const navigation = html("nav", {}, tabs, html("span", { class: "actions" }, savers, theme));
  app.append(heading, statusBar(store), navigation, panel, tooltip.root);
  app.style.fontFamily = FONT;

  // JupyterLab leaves keys alone inside an element so marked.
  const host = html("div", { class: "localergm", "data-lm-suppress-shortcuts": true });
  host.attachShadow({ mode: "open" }).append(html("style", {}, style, marks), app);
  parent.append(host);
  const applyTheme = followTheme(store, host, app);

  let width = 0;
  let redraw = () => {};
  store.rebuild(["page"], (store) => {
    const page = decode(store.get("page"));
    const all = tabsOf(page);
    heading.replaceChildren(
      html("h2", {}, page.title),
      ...page.notices.map((notice) => html("p", { class: "notice" }, notice)),
    );
    navigation.hidden = all.length === 0;
    tabs.replaceChildren(tabList(store, all));
    redraw = store.rebuild(["tab"], (store) => {
      const tab = currentTab(store, all);
      tooltip.hide();
      if (!tab || !width) return;
      const [id, label, view] = tab;
      const [controls, legend, figures, caption] = ["controls", "legend", "figures", "caption"].map(
        (name) => html("div", { class: name }),
      );
      assign(panel, { "data-tab": id, "aria-label": label });
      panel.replaceChildren(controls, legend, figures, assign(caption, { "aria-live": "polite" }));
      savers.hidden = id === "summary";
      view({ store, width, controls, legend, figures, caption, tooltip });
    });
  });

  const observer = new ResizeObserver(() =>
    requestAnimationFrame(() => {
      const measured = Math.floor(panel.getBoundingClientRect().width);
      if (!measured || measured === width || store.signal.aborted) return;
      width = measured;
      applyTheme();
      redraw();
    }),
  );
  observer.observe(host);
  store.signal.addEventListener("abort", () => {
    observer.disconnect();
    host.remove();
  });
}
