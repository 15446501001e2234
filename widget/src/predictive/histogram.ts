/** One brushable histogram of a predicted statistic. */

import { max } from "d3-array";
import { Frame, polyline, roundTicks, type Scale } from "../chart/frame";
import { colour } from "../chart/legend";
import { Cursor, type Reading } from "../chart/tooltip";
import { assign, clamp, onKeys, svg } from "../dom";
import type { Statistic } from "../page";
import type { Range, Store } from "../store";
import { count, number, percent } from "../text";
import type { Stage } from "../view";
import { Bins, rangeText } from "./bins";
import type { Series } from "./draws";
import { heightAxis, type Position, scaleKind } from "./scale";

interface Layer {
  series: Series;
  tint: string;
  /** The bin of each of the model's draws. */
  bin: Uint16Array;
  all: Uint32Array;
  kept: Uint32Array;
}

function tally({ draws }: Series, bin: Uint16Array, bins: number, mask?: Uint8Array): Uint32Array {
  const counts = new Uint32Array(bins);
  for (let i = 0; i < draws.length; i++) counts[bin[draws[i]]] += mask ? mask[draws[i]] : 1;
  return counts;
}

export class Histogram {
  readonly frame: Frame;
  private readonly store: Store;
  private readonly bins: Bins;
  private readonly layers: Layer[];
  private readonly x: Scale;
  private readonly y: Position;
  private readonly ghosts = svg("g", { class: "ghost" });
  private readonly bars = svg("g");
  private readonly brush = svg("rect", { class: "brush" });

  constructor(
    stage: Stage,
    private readonly statistic: Statistic,
    series: Series[],
    width: number,
  ) {
    const observed = [...new Set(statistic.observed.filter((value) => value !== null))];
    const note = observed.length ? `observed ${observed.map(number).join(", ")}` : "";
    const frame = new Frame(statistic.label, width, clamp(width * 0.8, 200, 280), { note });
    const bins = new Bins(statistic, stage.store.get("bins"));
    const indices = statistic.values.map((values) => values && bins.index(values));
    this.frame = frame;
    this.store = stage.store;
    this.bins = bins;
    this.layers = series.flatMap((one, i) => {
      const bin = indices[one.model];
      if (!bin || !one.draws.length) return [];
      const all = tally(one, bin, bins.count);
      return [{ series: one, tint: colour(i), bin, all, kept: all }];
    });

    const shares = this.layers.map(({ all, series }) => (max(all) ?? 0) / series.draws.length);
    const highest = max(shares) ?? 1;
    const domain: Range = [bins.edge(0), bins.edge(bins.count)];
    this.x = frame.x(domain);
    this.y = heightAxis(frame, scaleKind(this.store, "linear"), highest, 0.001, percent);
    frame.xAxis(roundTicks(this.x, domain, width / 64, statistic.step > 0));
    const rules = observed.map((value) => this.rule(value));
    frame.marks.append(this.brush, this.ghosts, this.bars, ...rules);
    frame.root.classList.add("brushable");
    this.listen(new Cursor(frame, stage.tooltip, bins.count, (bin) => this.read(bin)));
  }

  /** Draws the kept draws in colour, over the outline of all. */
  draw(kept: Uint8Array[]): void {
    const { frame, x, statistic } = this;
    const brushes = this.store.get("brushes");
    const filtered = Object.keys(brushes).length > 0;
    for (const layer of this.layers) {
      const mask = kept[layer.series.model];
      layer.kept = filtered ? tally(layer.series, layer.bin, this.bins.count, mask) : layer.all;
    }
    if (!filtered) this.ghosts.replaceChildren();
    else if (!this.ghosts.hasChildNodes()) {
      this.ghosts.append(...this.layers.map((layer) => this.shape(layer, layer.all)));
    }
    this.bars.replaceChildren(
      ...this.layers.map((layer) =>
        assign(this.shape(layer, layer.kept), { class: `series ${layer.tint}` }),
      ),
    );

    const [low, high] = Object.hasOwn(brushes, statistic.label) ? brushes[statistic.label] : [];
    const edge = (value: number) => clamp(x(value), frame.start, frame.right);
    const left = low === undefined ? 0 : edge(low - statistic.step / 2);
    const right = high === undefined ? 0 : edge(high + statistic.step / 2);
    const height = frame.bottom - frame.top;
    assign(this.brush, { x: left, y: frame.top, width: Math.max(0, right - left), height });
  }

  private shape({ series }: Layer, counts: Uint32Array): SVGGElement {
    const { x, bins, frame } = this;
    const alone = this.layers.length === 1;
    const span = x(bins.edge(1)) - x(bins.edge(0));
    const gap = alone && span > 4 ? 1 : 0;
    const fill = alone ? "bar" : this.layers.length === 2 ? "bar wash" : "bar faint";
    const group = svg("g");
    let outline = "";
    counts.forEach((drawn, bin) => {
      if (!drawn) return;
      const [left, top] = [x(bins.edge(bin)), this.y(drawn / series.draws.length)];
      const box = { x: left + gap / 2, y: top, width: span - gap, height: frame.bottom - top };
      group.append(svg("rect", { class: fill, ...box }));
      if (!counts[bin - 1]) outline += polyline([[left, frame.bottom]]);
      outline += `V${top}h${span}${counts[bin + 1] ? "" : `V${frame.bottom}`}`;
    });
    if (!alone) group.append(svg("path", { class: "line", d: outline }));
    return group;
  }

  private rule(value: number): SVGGElement {
    const { observed } = this.statistic;
    const shared = observed.every((other) => other === null || other === value);
    const owner = this.layers.find(({ series }) => observed[series.model] === value);
    const { top, bottom } = this.frame;
    const x = this.x(value);
    return svg(
      "g",
      { class: shared ? "ink" : owner?.tint },
      svg("line", { class: "line observed", x1: x, x2: x, y1: top - 3, y2: bottom }),
      svg("path", { class: "solid", d: `M${x - 4} ${top - 7}h8l-4 6z` }),
    );
  }

  private read(bin: number): Reading {
    return {
      heading: `${this.statistic.label}: ${rangeText(this.bins.range(bin, bin))}`,
      rows: this.layers.map(({ series, tint, all, kept }) => {
        const share = percent(all[bin] / series.draws.length);
        const detail = kept === all ? `(${share})` : `selected of ${count(all[bin])}`;
        const name = this.layers.length > 1 ? series.name : "Draws";
        return [name, `${count(kept[bin])} ${detail}`, tint];
      }),
    };
  }

  /** The brushes, with this one over the bins from `from` to `to`, or removed. */
  private brushes(from?: number, to = from): Record<string, Range> {
    const { [this.statistic.label]: _, ...others } = this.store.get("brushes");
    if (from === undefined || to === undefined) return others;
    const range = this.bins.range(Math.min(from, to), Math.max(from, to));
    return { ...others, [this.statistic.label]: range };
  }

  private listen(cursor: Cursor): void {
    const { store } = this;
    const { root } = this.frame;
    let drag: { from: number; to?: number; startX: number } | undefined;
    root.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      root.setPointerCapture(event.pointerId);
      drag = { from: cursor.under(event), startX: event.clientX };
    });
    root.addEventListener("pointermove", (event) => {
      if (!drag || (drag.to === undefined && Math.abs(event.clientX - drag.startX) < 3)) return;
      if (drag.to === cursor.under(event)) return;
      drag.to = cursor.under(event);
      store.preview("brushes", this.brushes(drag.from, drag.to));
      cursor.show(drag.to);
    });
    root.addEventListener("lostpointercapture", () => {
      if (!drag) return;
      const clears = drag.to === undefined && this.statistic.label in store.get("brushes");
      store.set("brushes", clears ? this.brushes() : this.brushes(drag.from, drag.to));
      drag = undefined;
    });
    cursor.onExtend = (from, to) => store.set("brushes", this.brushes(from, to));
    onKeys(root, {
      Enter: () => store.set("brushes", this.brushes(Math.max(0, cursor.index))),
      Escape: () => store.set("brushes", this.brushes()),
    });
  }
}
