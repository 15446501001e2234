/** Goodness of fit: predicted distributions as intervals, with the observed one on top. */

import { max } from "d3-array";
import { compact, Frame, polyline, type Scale, type Tick } from "../chart/frame";
import { colour, key } from "../chart/legend";
import { Cursor, type Reading } from "../chart/tooltip";
import { clamp, svg } from "../dom";
import type { Fit, FitPanel } from "../page";
import { heightAxis, type Position, scaleChoice, scaleKind } from "../predictive/scale";
import { number, textWidth } from "../text";
import { panelWidth, type Stage } from "../view";

/** Boxes narrower than this many pixels give way to bands. */
const NARROWEST_BOX = 2.5;

export function fitView(stage: Stage, { models, panels }: Fit): void {
  stage.controls.append(scaleChoice(stage.store, "sqrt"));
  stage.legend.append(...models.map((name, i) => key(name, colour(i), "square")));
  if (panels.some(({ observed }) => observed)) stage.legend.append(key("Observed", "ink", "dot"));
  stage.caption.textContent =
    "Predicted counts: the median, the middle 50% (dark) and the middle 95% (light) of the draws.";
  const width = panelWidth(stage, panels.length, models.length > 2 ? 400 : 270);
  stage.store.watch(["scale"], () =>
    stage.figures.replaceChildren(...panels.map((panel) => draw(stage, panel, models, width))),
  );
}

function draw(stage: Stage, panel: FitPanel, models: string[], width: number): SVGSVGElement {
  const { categories, ordered, observed, quantiles } = panel;
  const frame = new Frame(panel.title, width, clamp(width * 0.68, 210, 280), {
    note: panel.counted,
    below: ordered ? 24 : 36,
  });
  const tops = [observed, ...quantiles.map((levels) => levels?.[4])];
  const highest = max(tops, (top) => top && max(top)) || 1;
  const y = heightAxis(frame, scaleKind(stage.store, "sqrt"), highest, 1, compact);
  const x = frame.x([-0.5, categories.length - 0.5]);
  const labels = categories.map((name, i): Tick => [x(i), name]);
  if (ordered) frame.xAxis(labels);
  else slantedAxis(frame, labels);

  const slot = Math.min(16, ((x(1) - x(0)) * 0.8) / models.length);
  quantiles.forEach((levels, model) => {
    if (!levels) return;
    const shift = (model - (models.length - 1) / 2) * slot;
    const marks =
      slot >= NARROWEST_BOX || !ordered
        ? boxes(levels, (i) => x(i) + shift, y, slot * 0.9)
        : bands(levels, x, y);
    frame.marks.append(svg("g", { class: colour(model) }, ...marks));
  });
  if (observed) {
    const points = Array.from(observed, (value, i): [number, number] => [x(i), y(value)]);
    const group = svg("g", { class: "ink" });
    group.append(svg("path", { class: "line thin", d: polyline(points.slice(0, ordered)) }));
    if (x(1) - x(0) >= 6) {
      group.append(...points.map(([cx, cy]) => svg("circle", { class: "dot", cx, cy, r: 2.8 })));
    }
    frame.marks.append(group);
  }
  new Cursor(frame, stage.tooltip, categories.length, (i) => read(panel, models, i));
  return frame.root;
}

/** Triad codes have no order to read them by, so every one is written. */
function slantedAxis(frame: Frame, labels: Tick[]): void {
  if (labels[1][0] - labels[0][0] > textWidth("021D") + 6) {
    frame.xAxis(labels);
    return;
  }
  frame.xAxis([]);
  for (const [x, label] of labels) {
    const transform = `translate(${x + 4} ${frame.bottom + 7}) rotate(-65)`;
    frame.marks.append(svg("text", { class: "end small", transform }, label));
  }
}

function boxes(levels: Float64Array[], x: Position, y: Position, width: number): SVGElement[] {
  const spans = (low: number, high: number) =>
    Array.from(levels[low], (value, i) => {
      return `M${x(i) - width / 2} ${y(value)}h${width}V${y(levels[high][i])}h${-width}z`;
    }).join("");
  const medians = Array.from(levels[2], (value, i) => `M${x(i) - width / 2} ${y(value)}h${width}`);
  return [
    svg("path", { class: "outer", d: spans(0, 4) }),
    svg("path", { class: "inner", d: spans(1, 3) }),
    svg("path", { class: "line thick", d: medians.join("") }),
  ];
}

function bands(levels: Float64Array[], x: Scale, y: Position): SVGElement[] {
  const along = (level: number) =>
    Array.from(levels[level], (value, i): [number, number] => [x(i), y(value)]);
  const between = (low: number, high: number) =>
    polyline([...along(low), ...along(high).reverse()]);
  return [
    svg("path", { class: "outer", d: between(0, 4) }),
    svg("path", { class: "outer", d: between(1, 3) }),
    svg("path", { class: "line", d: polyline(along(2)) }),
  ];
}

function read(panel: FitPanel, models: string[], i: number): Reading {
  const rows: Reading["rows"] = [];
  if (panel.observed) rows.push(["Observed", number(panel.observed[i]), "ink"]);
  panel.quantiles.forEach((levels, model) => {
    if (!levels) return;
    const [low, , median, , high] = levels.map((level) => number(level[i]));
    rows.push([models[model], `${median} (${low} to ${high})`, colour(model)]);
  });
  return { heading: `${panel.title}: ${panel.categories[i]}`, rows };
}
