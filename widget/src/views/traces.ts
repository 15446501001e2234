/** A trace and a density for each parameter, a line a chain. */

import { extent, max } from "d3-array";
import { Frame, polyline, roundTicks } from "../chart/frame";
import { chainKeys, colour } from "../chart/legend";
import { Cursor } from "../chart/tooltip";
import { checklist } from "../controls";
import { svg } from "../dom";
import type { Trace } from "../page";
import type { Range } from "../store";
import { count, number } from "../text";
import { GAP, type Stage } from "../view";

const SHOWN_AT_FIRST = 12;
const HEIGHT = 136;

export function tracesView(stage: Stage, traces: Trace[]): void {
  const labels = traces.map(({ label }) => label);
  const initial = labels.slice(0, SHOWN_AT_FIRST);
  if (!stage.store.get("status")?.running) {
    stage.controls.append(checklist(stage.store, "parameters", "Parameters", labels, initial));
  }
  stage.legend.append(...chainKeys(traces[0].chains.length));
  stage.caption.textContent =
    "Each panel has a parameter's draws in order, and their distribution. Chains that have converged overlap.";
  const columns = stage.width >= 860 ? 2 : 1;
  const width = Math.floor((stage.width - GAP * (columns - 1)) / columns);
  stage.store.watch(["parameters"], () => {
    const chosen = new Set(stage.store.get("parameters") ?? initial);
    const shown = traces.filter(({ label }) => chosen.has(label));
    stage.figures.replaceChildren(...shown.map((trace) => draw(stage, trace, width)));
  });
}

/** The density lies on its side, to share the trace's axis. */
function draw(stage: Stage, trace: Trace, width: number): SVGSVGElement {
  const { chains, grid, spacing } = trace;
  const margin = Math.round(width * 0.2);
  const options = { note: trace.verdict, warn: !trace.healthy, left: 46, margin };
  const frame = new Frame(trace.label, width, HEIGHT, options);
  const points = max(chains, (chain) => chain.length) ?? 0;
  const draws: Range = [-spacing / 2, (points - 0.5) * spacing];
  const values = extent(grid) as Range;
  const [x, y] = [frame.x(draws), frame.y(values)];
  frame.xAxis(roundTicks(x, draws, width / 110, true));
  frame.yAxis(roundTicks(y, values, 3, trace.discrete));

  const base = frame.right + 10;
  const reach = (margin - 12) / (max(trace.densities, (density) => max(density)) || 1);
  chains.forEach((chain, i) => {
    const path = polyline(Array.from(chain, (value, j) => [x(j * spacing), y(value)]));
    const side = polyline(Array.from(grid, (v, j) => [base + trace.densities[i][j] * reach, y(v)]));
    frame.marks.append(
      svg(
        "g",
        { class: colour(i) },
        svg("path", { class: "line trace", d: path }),
        svg("path", { class: "faint", d: `${side}H${base}V${frame.bottom}z` }),
        svg("path", { class: "line thin", d: side }),
      ),
    );
  });
  new Cursor(frame, stage.tooltip, points, (j) => ({
    heading: `${trace.label}, draw ${count(j * spacing)}`,
    rows: chains.flatMap((chain, i) =>
      j < chain.length ? [[`Chain ${i}`, number(chain[j]), colour(i)]] : [],
    ),
  }));
  return frame.root;
}
