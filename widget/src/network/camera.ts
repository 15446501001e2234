import { extent } from "d3-array";
import { clamp } from "../dom";
import type { Graph } from "../page";
import type { Range } from "../store";

/** Pixels to a layout unit, in which a node has radius 1. */
const CLOSEST = 60;
const LARGEST_NODE = 15;

/** Where the layout lies on the screen. */
export class Camera {
  readonly x: Float32Array;
  readonly y: Float32Array;
  private zoom = 1;
  private widest = 1;
  private centre = [0, 0];

  constructor(
    private readonly graph: Graph,
    readonly width: number,
    readonly height: number,
  ) {
    this.x = new Float32Array(graph.x.length);
    this.y = new Float32Array(graph.x.length);
    this.reset();
  }

  get radius(): number {
    return clamp(this.zoom, 1.2, LARGEST_NODE);
  }

  reset(): void {
    const [left, right] = extent(this.graph.x) as Range;
    const [top, bottom] = extent(this.graph.y) as Range;
    const fits = [(this.width - 80) / (right - left + 2), (this.height - 48) / (bottom - top + 2)];
    this.zoom = this.widest = Math.min(...fits, CLOSEST / 2);
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    this.project();
  }

  pan(across: number, down: number): void {
    this.centre = [this.centre[0] - across / this.zoom, this.centre[1] - down / this.zoom];
    this.project();
  }

  /** Zooms so that what lies under the pixel (x, y) stays there. */
  magnify(factor: number, x = this.width / 2, y = this.height / 2): void {
    const before = this.zoom;
    this.zoom = clamp(before * factor, this.widest / 2, CLOSEST);
    const growth = this.zoom / before - 1;
    this.pan((this.width / 2 - x) * growth, (this.height / 2 - y) * growth);
  }

  /** Brings a node into view, at a size at which its pie can be read. */
  reveal(node: number): void {
    if (this.sees(node, -12) && this.zoom >= 6) return;
    this.zoom = Math.max(this.zoom, 10);
    this.centre = [this.graph.x[node], this.graph.y[node]];
    this.project();
  }

  /** Later gives the CSS transform from the view as it is now to the view as it is then. */
  snapshot(): () => string {
    const { zoom, x, y } = this;
    const [x0, y0] = [x[0], y[0]];
    return () => {
      const scale = this.zoom / zoom;
      return `translate(${x[0] - x0 * scale}px, ${y[0] - y0 * scale}px) scale(${scale})`;
    };
  }

  sees(node: number, margin = LARGEST_NODE): boolean {
    const [x, y] = [this.x[node], this.y[node]];
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** The node under a pixel, or -1. */
  nodeAt(x: number, y: number): number {
    let [nearest, least] = [-1, Math.max(this.radius + 2, 7) ** 2];
    for (let node = 0; node < this.x.length; node++) {
      const squared = (this.x[node] - x) ** 2 + (this.y[node] - y) ** 2;
      if (squared < least) [nearest, least] = [node, squared];
    }
    return nearest;
  }

  private project(): void {
    for (let node = 0; node < this.x.length; node++) {
      this.x[node] = (this.graph.x[node] - this.centre[0]) * this.zoom + this.width / 2;
      this.y[node] = (this.graph.y[node] - this.centre[1]) * this.zoom + this.height / 2;
    }
  }
}
