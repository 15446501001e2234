/** The co-clustering matrix, and the posterior of the number of blocks. */

import { max, range } from "d3-array";
import { Frame, figure, shareTicks } from "../chart/frame";
import { colour } from "../chart/legend";
import { Cursor, focusable, type Reading } from "../chart/tooltip";
import { dropdown, labelled } from "../controls";
import { assign, clamp, html, onKeys, pointer, svg } from "../dom";
import type { Graph, Partitions } from "../page";
import { count, fitted, percent, plural, textWidth } from "../text";
import { GAP, type Stage } from "../view";

const TOP = 30;
const STRIP = 8;
const NAMED_UP_TO = 40;

export function blocksView(stage: Stage, graph: Graph, data: Partitions): void {
  const n = data.order.length;
  const beside = stage.width >= 720;
  const width = Math.min(600, beside ? Math.round(stage.width * 0.6) : stage.width);
  const holder = html("div");
  const chartWidth = beside ? Math.min(420, stage.width - width - GAP) : width;
  stage.figures.append(holder, blockCountChart(stage, data, chartWidth));

  let size = data.band;
  const slider = html("input", { type: "range", min: 0, value: 0, class: "long" });
  const draw = () => {
    slider.max = String(n - size);
    slider.disabled = size === n;
    const first = slider.valueAsNumber;
    holder.replaceChildren(new Matrix(stage, graph, data, first, size, width).root);
    const part =
      size < n ? ` Nodes ${count(first + 1)} to ${count(first + size)} of ${count(n)}.` : "";
    stage.caption.textContent = `The probability that two nodes share a block, with nodes in order of their block.${part}`;
  };
  slider.oninput = draw;
  if (n > NAMED_UP_TO) {
    const sizes = [data.band, 100, NAMED_UP_TO].filter((some, i) => !i || some < data.band);
    const options = sizes.map((some): [number, string] => [some, plural(some, "node")]);
    const zoom = dropdown(options, (chosen) => {
      size = chosen;
      draw();
    });
    stage.controls.append(labelled("Show", zoom), labelled("Position", slider));
  }
  draw();
}

/** A square of the matrix: `size` nodes of the order, from `first`. */
class Matrix {
  readonly root: SVGSVGElement;
  private readonly left: number;
  private readonly cell: number;
  private readonly marker = svg("rect", { class: "marker" });
  private at = [0, 0];

  constructor(
    private readonly stage: Stage,
    private readonly graph: Graph,
    private readonly data: Partitions,
    private readonly first: number,
    private readonly size: number,
    width: number,
  ) {
    const nodes = [...data.order.subarray(first, first + size)];
    const names = size <= NAMED_UP_TO ? nodes.map((node) => fitted(graph.names[node], 96)) : [];
    const margin = STRIP + (names.length ? (max(names, (name) => textWidth(name)) ?? 0) + 6 : 0);
    this.left = Math.ceil(margin);
    this.cell = Math.min(26, (width - this.left - 2) / size);
    const { left, cell } = this;
    const side = cell * size;
    this.root = figure("Co-clustering", left + side + 2, TOP + side + margin + 2);
    this.root.append(
      svg("text", { class: "title", y: 14 }, "Co-clustering"),
      ramp(left + side),
      svg("rect", { class: "ground", x: left, y: TOP, width: side, height: side }),
      this.cells(),
    );
    nodes.forEach((node, i) => {
      const [x, y] = [left + i * cell, TOP + i * cell];
      const d = `M${left - STRIP} ${y}h5v${cell}h-5zM${x} ${TOP + side + 3}h${cell}v5h${-cell}z`;
      this.root.append(svg("path", { class: `solid crisp ${colour(graph.block[node])}`, d }));
      if (!names.length) return;
      const transform = `translate(${x + cell / 2 + 4} ${TOP + side + STRIP + 5}) rotate(-90)`;
      this.root.append(
        svg("text", { class: "end", x: left - STRIP - 5, y: y + cell / 2 + 4 }, names[i]),
        svg("text", { class: "end", transform }, names[i]),
      );
    });
    this.root.append(this.marker);
    this.listen();
  }

  private percent(row: number, column: number): number {
    const { band, percent } = this.data;
    return percent[(this.first + Math.min(row, column)) * band + Math.abs(row - column)];
  }

  /** One path for each shade keeps a matrix of 160,000 cells light. */
  private cells(): SVGGElement {
    const { size, cell } = this;
    const gap = cell >= 10 ? 1 / cell : 0;
    const shades = new Array<string>(101).fill("");
    for (let row = 0; row < size; row++) {
      for (let column = 0, run = 1; column < size; column += run) {
        const shade = this.percent(row, column);
        run = 1;
        while (!gap && column + run < size && this.percent(row, column + run) === shade) run++;
        if (shade) shades[shade] += `M${column} ${row}h${run - gap}v${1 - gap}h${gap - run}z`;
      }
    }
    const paths = shades.flatMap((d, shade) =>
      d ? [svg("path", { class: "solid crisp", d, "fill-opacity": shade / 100 })] : [],
    );
    const transform = `translate(${this.left} ${TOP}) scale(${cell})`;
    return svg("g", { class: "heat", transform }, ...paths);
  }

  private listen(): void {
    const { root, cell, left } = this;
    focusable(root);
    const hide = () => {
      assign(this.marker, { width: 0 });
      this.stage.tooltip.hide();
    };
    root.addEventListener("pointermove", (event) => {
      const [x, y] = pointer(root, event);
      if (x < left || y < TOP || y > TOP + cell * this.size) hide();
      else this.show(Math.floor((y - TOP) / cell), Math.floor((x - left) / cell));
    });
    root.addEventListener("pointerleave", hide);
    root.addEventListener("blur", hide);
    const step = (down: number, across: number) => () =>
      this.show(this.at[0] + down, this.at[1] + across);
    onKeys(root, {
      ArrowUp: step(-1, 0),
      ArrowDown: step(1, 0),
      ArrowLeft: step(0, -1),
      ArrowRight: step(0, 1),
    });
  }

  private show(...at: [number, number]): void {
    this.at = at.map((index) => clamp(index, 0, this.size - 1));
    const [row, column] = this.at;
    const [x, y] = [this.left + column * this.cell, TOP + row * this.cell];
    const names = this.at.map((i) => this.graph.names[this.data.order[this.first + i]]);
    const rows: Reading["rows"] = [["Share a block", `${this.percent(row, column)}%`]];
    assign(this.marker, { x, y, width: this.cell, height: this.cell });
    this.stage.tooltip.show({ heading: names.join(" and "), rows }, this.root, x + this.cell, y);
  }
}

function ramp(right: number): SVGGElement {
  const steps = range(11).map((i) => {
    const box = { x: right - 124 + i * 8, y: 5, width: 8, height: 10 };
    return svg("rect", { class: "solid crisp heat", ...box, "fill-opacity": i / 10 });
  });
  return svg(
    "g",
    {},
    svg("rect", { class: "ground", x: right - 124, y: 5, width: 88, height: 10 }),
    ...steps,
    svg("text", { class: "end", x: right - 129, y: 14 }, "0%"),
    svg("text", { class: "end", x: right, y: 14 }, "100%"),
  );
}

function blockCountChart(stage: Stage, { n_blocks, share }: Partitions, width: number) {
  const frame = new Frame("Number of blocks", width, 250, { note: "posterior probability" });
  const highest = Math.min(1, (max(share) ?? 1) * 1.1);
  const [x, y] = [frame.x([-0.5, share.length - 0.5]), frame.y([0, highest])];
  frame.xAxis(Array.from(n_blocks, (blocks, i) => [x(i), count(blocks)]));
  frame.yAxis(shareTicks(y, highest));
  const span = Math.min(48, (x(1) - x(0)) * 0.8);
  share.forEach((value, i) => {
    const box = { x: x(i) - span / 2, y: y(value), width: span, height: frame.bottom - y(value) };
    frame.marks.append(svg("rect", { class: "bar heat", ...box }));
    if (span >= 28 && value > 0) {
      const label = value < 0.001 ? "<0.1%" : percent(value);
      frame.marks.append(svg("text", { class: "middle", x: x(i), y: y(value) - 5 }, label));
    }
  });
  new Cursor(frame, stage.tooltip, share.length, (i) => ({
    heading: plural(n_blocks[i], "block"),
    rows: [["Probability", percent(share[i])]],
  }));
  return frame.root;
}
