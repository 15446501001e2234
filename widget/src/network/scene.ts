/** The network's figure, and how the pointer and the keys move through it. */

import { extent, range } from "d3-array";
import { figure } from "../chart/frame";
import { colour } from "../chart/legend";
import { focusable, type Reading } from "../chart/tooltip";
import { assign, clamp, onKeys, pointer, svg } from "../dom";
import type { Graph } from "../page";
import type { Range } from "../store";
import { count, percent } from "../text";
import type { Stage } from "../view";
import { Camera } from "./camera";
import { labels, pies, rings, tieDirections, ties } from "./paint";

/** Past this many ties, those between blocks are drawn only on request. */
const MOST_TIES = 5000;
/** Past this many nodes and ties, a moving picture is only shifted, and redrawn once at rest. */
const MOST_REDRAWN = 2000;
const REST_MILLISECONDS = 150;
export const ZOOM_STEP = 1.6;

export class Scene {
  readonly root: SVGSVGElement;
  readonly camera: Camera;
  private readonly marks = svg("g", { class: "movable" });
  private readonly highlight = svg("g");
  private readonly lasso = svg("rect", { class: "brush" });
  private readonly within: number[];
  private readonly between: number[];
  private readonly directions: Float32Array[];
  private current = -1;
  private drift = () => "";
  private timer = 0;

  constructor(
    private readonly stage: Stage,
    private readonly graph: Graph,
  ) {
    const [across, down] = [graph.x, graph.y].map((along) => {
      const [low, high] = extent(along) as Range;
      return high - low + 2;
    });
    const height = Math.round(clamp((stage.width * down) / across, 300, 520));
    this.root = figure("Network", stage.width, height);
    this.root.classList.add("network");
    this.root.append(this.marks, this.highlight, this.lasso);
    this.camera = new Camera(graph, stage.width, height);
    const shares = (tie: number) => graph.block[graph.tails[tie]] === graph.block[graph.heads[tie]];
    this.within = range(graph.tails.length).filter(shares);
    this.between = range(graph.tails.length).filter((tie) => !shares(tie));
    this.directions = tieDirections(graph);
    focusable(this.root);
    this.listenToPointer();
    this.listenToKeys();
  }

  get ties(): string {
    const chosen = this.stage.store.get("ties");
    if (chosen !== "auto") return chosen;
    return this.graph.tails.length > MOST_TIES ? "within" : "all";
  }

  draw(): void {
    const { graph, camera } = this;
    const seen = range(graph.x.length).filter((node) => camera.sees(node));
    const selected = this.stage.store.get("nodes").filter((node) => camera.sees(node));
    this.marks.replaceChildren(
      ties(graph, camera, this.ties === "all" ? this.between : [], "between"),
      ties(graph, camera, this.ties === "none" ? [] : this.within, "within"),
      ...pies(graph, camera, seen),
      rings(camera, selected, "line thick ink selected"),
      labels(graph, camera, seen, this.directions),
    );
    this.marks.style.transform = "";
    this.drift = camera.snapshot();
    this.point(this.current);
  }

  move(change: (camera: Camera) => void): void {
    change(this.camera);
    const heavy = this.graph.x.length + this.graph.tails.length > MOST_REDRAWN;
    this.marks.style.transform = this.drift();
    this.highlight.replaceChildren();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.draw(), heavy ? REST_MILLISECONDS : 0);
  }

  visit(node: number): void {
    this.current = node;
    this.move((camera) => camera.reveal(node));
  }

  /** Shows a node's ties and memberships, or with -1 hides them. */
  private point(node: number): void {
    const { graph, camera } = this;
    this.current = node;
    if (node < 0) {
      this.highlight.replaceChildren();
      this.stage.tooltip.hide();
      return;
    }
    const { tails, heads } = graph;
    const own = range(tails.length).filter((tie) => tails[tie] === node || heads[tie] === node);
    const ends = new Set([node, ...own.flatMap((tie) => [tails[tie], heads[tie]])]);
    this.highlight.replaceChildren(
      ties(graph, camera, own, "ink"),
      ...pies(graph, camera, [...ends]),
      rings(camera, [node], "line ink"),
    );
    const sent = own.filter((tie) => tails[tie] === node).length;
    const rows: Reading["rows"] = [];
    if (graph.block_names.length) {
      for (const slice of range(graph.slice_start[node], graph.slice_start[node + 1])) {
        const block = graph.slice_block[slice];
        rows.push([graph.block_names[block], percent(graph.slice_share[slice]), colour(block)]);
      }
    }
    if (graph.directed) rows.push(["Ties out, in", `${count(sent)}, ${count(own.length - sent)}`]);
    else rows.push(["Ties", count(own.length)]);
    const reading = { heading: graph.names[node], rows };
    this.stage.tooltip.show(reading, this.root, camera.x[node], camera.y[node]);
  }

  private select(nodes: number[], add: boolean): void {
    const { store } = this.stage;
    const chosen = new Set(add ? store.get("nodes") : []);
    const removes = add && nodes.length === 1 && chosen.delete(nodes[0]);
    if (!removes) for (const node of nodes) chosen.add(node);
    const sorted = [...chosen].sort((a, b) => a - b);
    store.set("nodes", sorted);
  }

  private selectBlock(node: number): void {
    const { block } = this.graph;
    const members = range(block.length).filter((other) => block[other] === block[node]);
    this.select(members, false);
  }

  private listenToPointer(): void {
    const { root, camera } = this;
    let drag: { start: Range; last: Range; moved: boolean; lasso: boolean } | undefined;
    root.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      root.setPointerCapture(event.pointerId);
      const start = pointer(root, event);
      drag = { start, last: start, moved: false, lasso: event.shiftKey };
    });
    root.addEventListener("pointermove", (event) => {
      const [x, y] = pointer(root, event);
      if (!drag) {
        if (camera.nodeAt(x, y) !== this.current) this.point(camera.nodeAt(x, y));
        return;
      }
      const { start, last } = drag;
      drag.moved ||= Math.hypot(x - start[0], y - start[1]) > 3;
      if (!drag.moved) return;
      drag.last = [x, y];
      this.point(-1);
      if (drag.lasso) {
        const [width, height] = [Math.abs(x - start[0]), Math.abs(y - start[1])];
        assign(this.lasso, { x: Math.min(x, start[0]), y: Math.min(y, start[1]), width, height });
      } else {
        this.move(() => camera.pan(x - last[0], y - last[1]));
      }
    });
    root.addEventListener("lostpointercapture", () => {
      if (!drag) return;
      const { start, last, moved, lasso } = drag;
      drag = undefined;
      assign(this.lasso, { width: 0 });
      if (!moved) {
        const node = camera.nodeAt(...start);
        this.select(node < 0 ? [] : [node], lasso);
      } else if (lasso) {
        const spans = (value: number, axis: number) =>
          (value - start[axis]) * (value - last[axis]) <= 0;
        const all = range(camera.x.length);
        const caught = all.filter((node) => spans(camera.x[node], 0) && spans(camera.y[node], 1));
        this.select(caught, true);
      }
    });
    root.addEventListener("dblclick", (event) => {
      const at = pointer(root, event);
      if (camera.nodeAt(...at) >= 0) this.selectBlock(camera.nodeAt(...at));
      else this.move(() => camera.magnify(ZOOM_STEP ** 2, ...at));
    });
    // A plain wheel must go on scrolling the notebook. A pinch arrives as Ctrl and the wheel.
    const zoom = (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const factor = 2 ** clamp(-event.deltaY / 60, -0.5, 0.5);
      this.move(() => camera.magnify(factor, ...pointer(root, event)));
    };
    root.addEventListener("wheel", zoom, { passive: false });
    root.addEventListener("pointerleave", () => this.point(-1));
    root.addEventListener("blur", () => this.point(-1));
  }

  private listenToKeys(): void {
    const { block } = this.graph;
    const order = range(block.length).sort((a, b) => block[a] - block[b]);
    const arrow = (across: number, down: number) => (event: KeyboardEvent) => {
      if (event.shiftKey) return this.move((camera) => camera.pan(-60 * across, -60 * down));
      const next = order.indexOf(this.current) + across + down;
      this.visit(order[clamp(next, 0, order.length - 1)]);
    };
    onKeys(this.root, {
      ArrowLeft: arrow(-1, 0),
      ArrowRight: arrow(1, 0),
      ArrowUp: arrow(0, -1),
      ArrowDown: arrow(0, 1),
      Enter: () => this.current >= 0 && this.select([this.current], true),
      b: () => this.current >= 0 && this.selectBlock(this.current),
      Escape: () => this.select([], false),
      "+": () => this.move((camera) => camera.magnify(ZOOM_STEP)),
      "-": () => this.move((camera) => camera.magnify(1 / ZOOM_STEP)),
      "0": () => this.move((camera) => camera.reset()),
    });
  }
}
