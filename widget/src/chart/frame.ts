/** A titled figure with a plotting area and axes. */

import { max, tickStep, ticks } from "d3-array";
import { format, precisionFixed } from "d3-format";
import { svg } from "../dom";
import type { Range } from "../store";
import { fitted, textWidth } from "../text";

export interface Scale {
  (value: number): number;
  invert(position: number): number;
}
export type Tick = [position: number, label: string];

export function linear([low, high]: Range, [start, end]: Range): Scale {
  const slope = (end - start) / (high - low);
  return Object.assign((value: number) => start + (value - low) * slope, {
    invert: (position: number) => low + (position - start) / slope,
  });
}

export const compact = (value: number) => format("~s")(value).replace("G", "B");

/** About `most` round values in `domain`, labelled with no more digits than they need. */
export function roundTicks(scale: Scale, [low, high]: Range, most: number, whole = false): Tick[] {
  const values = ticks(low, high, most).filter((value) => !whole || Number.isInteger(value));
  const step = tickStep(low, high, most);
  const label = step >= 1e4 ? compact : format(`,.${whole ? 0 : precisionFixed(step)}f`);
  return values.map((value) => [scale(value), value === 0 ? "0" : label(value)]);
}

export function shareTicks(scale: Scale, highest: number): Tick[] {
  return ticks(0, highest, 4).map((value) => [scale(value), format(".2~%")(value)]);
}

export function polyline(points: Iterable<[number, number]>): string {
  return Array.from(points, ([x, y], i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join(
    "",
  );
}

export function figure(label: string, width: number, height: number): SVGSVGElement {
  return svg("svg", { class: "figure", width, height, role: "img", "aria-label": label });
}

export class Frame {
  readonly root: SVGSVGElement;
  readonly marks = svg("g");
  readonly top = 30;
  readonly start: number;
  readonly right: number;
  readonly bottom: number;
  private readonly grid = svg("g");
  private readonly axis = svg("g");

  constructor(
    title: string,
    readonly width: number,
    readonly height: number,
    { left = 40, below = 24, margin = 0, note = "", warn = false } = {},
  ) {
    this.start = left;
    this.right = width - 8 - margin;
    this.bottom = height - below;
    this.root = figure(`${title} ${note}`.trim(), width, height);
    const room = width - textWidth(note) - 20;
    this.root.append(
      svg("text", { class: "title", y: 14 }, fitted(title, room, 13, 600)),
      svg("text", { class: warn ? "end warn" : "end", x: width - 8, y: 14 }, note),
      this.grid,
      this.marks,
      this.axis,
    );
  }

  x(domain: Range): Scale {
    return linear(domain, [this.start, this.right]);
  }

  y(domain: Range): Scale {
    return linear(domain, [this.bottom, this.top]);
  }

  /** Draws the baseline, and every so many of the labels that none touch. */
  xAxis(all: Tick[], name = ""): void {
    const gap = all.length > 1 ? all[1][0] - all[0][0] : Number.POSITIVE_INFINITY;
    const widest = max(all, ([, label]) => textWidth(label)) ?? 0;
    const every = Math.max(1, Math.ceil((widest + 6) / gap));
    // Count from the start, unless that would leave out a last label that cannot be guessed.
    const offset = /∞|\d-/.test(all.at(-1)?.[1] ?? "") ? 0 : (all.length - 1) % every;
    const y = this.bottom + 0.5;
    this.axis.replaceChildren(
      svg("path", { class: "axis", d: `M${this.start} ${y}H${this.right}` }),
      svg("text", { class: "middle", x: (this.start + this.right) / 2, y: y + 33 }, name),
    );
    for (const [x, label] of all.filter((_, i) => (all.length - 1 - i) % every === offset)) {
      const half = textWidth(label) / 2;
      this.axis.append(
        svg("path", { class: "axis", d: `M${Math.floor(x) + 0.5} ${y}v4` }),
        svg("text", { class: "middle", x: Math.min(x, this.width - half), y: y + 16 }, label),
      );
    }
  }

  yAxis(all: Tick[]): void {
    this.grid.replaceChildren(
      ...all.flatMap(([y, label]) => [
        svg("path", { class: "grid", d: `M${this.start} ${Math.floor(y) + 0.5}H${this.right}` }),
        svg("text", { class: "end", x: this.start - 6, y: y + 4 }, label),
      ]),
    );
  }
}
