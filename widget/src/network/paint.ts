/** The marks of the network. Like marks share a path, so the page holds few elements. */

import { colour, N_COLOURS } from "../chart/legend";
import { clamp, svg } from "../dom";
import type { Graph } from "../page";
import { fitted, textWidth } from "../text";
import type { Camera } from "./camera";

const MOST_LABELLED = 200;
/** The cost of filling one path grows faster than its length. */
const MARKS_IN_A_PATH = 100;

const tenth = (value: number) => Math.round(value * 10) / 10;

function paths(style: string, marks: string[]): SVGGElement {
  const group = svg("g", { class: style });
  for (let i = 0; i < marks.length; i += MARKS_IN_A_PATH) {
    group.append(svg("path", { d: marks.slice(i, i + MARKS_IN_A_PATH).join("") }));
  }
  return group;
}

function disc(x: number, y: number, r: number): string {
  const [radius, across] = [tenth(r), tenth(r) * 2];
  const arc = `a${radius} ${radius} 0 1 0 `;
  return `M${tenth(x - r)} ${tenth(y)}${arc}${across} 0${arc}${-across} 0`;
}

function sector(x: number, y: number, r: number, from: number, to: number): string {
  const rim = (turn: number) =>
    `${tenth(x + r * Math.sin(turn * 2 * Math.PI))} ${tenth(y - r * Math.cos(turn * 2 * Math.PI))}`;
  // Two arcs, since one that nearly closes is ill-conditioned.
  const arc = `A${tenth(r)} ${tenth(r)} 0 0 1 `;
  return `M${tenth(x)} ${tenth(y)}L${rim(from)}${arc}${rim((from + to) / 2)}${arc}${rim(to)}z`;
}

export function pies(graph: Graph, camera: Camera, nodes: number[]): SVGGElement[] {
  const { radius } = camera;
  const byColour = Array.from({ length: N_COLOURS }, (): string[] => []);
  const rests: string[] = [];
  for (const node of nodes) {
    const [x, y] = [camera.x[node], camera.y[node]];
    const [first, end] = [graph.slice_start[node], graph.slice_start[node + 1]];
    if (radius < 3 || graph.slice_share[first] > 0.995) {
      byColour[graph.block[node] % N_COLOURS].push(disc(x, y, radius));
      continue;
    }
    let turn = 0;
    for (let slice = first; slice < end; slice++) {
      const next = turn + graph.slice_share[slice];
      byColour[graph.slice_block[slice] % N_COLOURS].push(sector(x, y, radius, turn, next));
      turn = next;
    }
    if (turn < 0.995) rests.push(sector(x, y, radius, turn, 1));
  }
  return [
    paths("solid rest", rests),
    ...byColour.map((marks, i) => paths(`solid pie ${colour(i)}`, marks)),
  ];
}

export function rings(camera: Camera, nodes: number[], style: string): SVGGElement {
  const radius = camera.radius + clamp(camera.radius / 4, 1, 2.5);
  return paths(
    style,
    nodes.map((node) => disc(camera.x[node], camera.y[node], radius)),
  );
}

export function ties(graph: Graph, camera: Camera, chosen: number[], style: string): SVGGElement {
  const { x, y, radius, width, height } = camera;
  const arrow = graph.directed && radius >= 6 ? clamp(radius * 0.55, 5, 7) : 0;
  const [lines, heads]: string[][] = [[], []];
  for (const tie of chosen) {
    const [tail, head] = [graph.tails[tie], graph.heads[tie]];
    const [x1, y1, x2, y2] = [x[tail], y[tail], x[head], y[head]];
    if (Math.max(x1, x2) < 0 || Math.min(x1, x2) > width) continue;
    if (Math.max(y1, y2) < 0 || Math.min(y1, y2) > height) continue;
    lines.push(`M${tenth(x1)} ${tenth(y1)}L${tenth(x2)} ${tenth(y2)}`);
    if (!arrow || !camera.sees(head)) continue;
    const length = Math.hypot(x2 - x1, y2 - y1) || 1;
    const [u, v] = [(x1 - x2) / length, (y1 - y2) / length];
    const at = (along: number, aside: number) =>
      `${tenth(x2 + u * along - v * aside)} ${tenth(y2 + v * along + u * aside)}`;
    const [tip, base] = [radius + 1.5, radius + 1.5 + arrow];
    heads.push(`M${at(tip, 0)}L${at(base, arrow * 0.4)}L${at(base, -arrow * 0.4)}z`);
  }
  const opacity = clamp(12 / Math.sqrt(lines.length + 1), 0.07, 1);
  const strokes = paths("line hair", lines);
  strokes.setAttribute("stroke-opacity", String(opacity));
  return svg("g", { class: style }, strokes, paths("solid", heads));
}

type Box = [left: number, top: number, right: number, bottom: number];

/** Names on the side of each node that faces away from its ties, wherever there is room. */
export function labels(graph: Graph, camera: Camera, nodes: number[], pull: Float32Array[]) {
  const group = svg("g");
  const { x, y, radius } = camera;
  if (nodes.length > MOST_LABELLED || radius < 5) return group;
  const taken = nodes.map((i): Box => [x[i] - radius, y[i] - radius, x[i] + radius, y[i] + radius]);
  const free = (box: Box) =>
    box[0] >= 0 &&
    box[2] <= camera.width &&
    taken.every((b) => box[0] >= b[2] || box[2] <= b[0] || box[1] >= b[3] || box[3] <= b[1]);
  for (const node of nodes) {
    const name = fitted(graph.names[node], 130, 12);
    const half = textWidth(name, 12) / 2 + 1;
    const sides = [
      [0, 1],
      [0, -1],
      [1, 0],
      [-1, 0],
    ].sort((a, b) => (a[0] - b[0]) * pull[0][node] + (a[1] - b[1]) * pull[1][node]);
    for (const [across, down] of sides) {
      const [cx, cy] = [x[node] + across * (radius + 4 + half), y[node] + down * (radius + 10)];
      const box: Box = [cx - half, cy - 7, cx + half, cy + 7];
      if (!free(box)) continue;
      taken.push(box);
      group.append(svg("text", { class: "middle name", x: cx, y: cy + 4 }, name));
      break;
    }
  }
  return group;
}

/** For each node, the sum of the directions in which its ties leave it. */
export function tieDirections({ x, y, tails, heads }: Graph): Float32Array[] {
  return [x, y].map((along) => {
    const sums = new Float32Array(along.length);
    tails.forEach((tail, tie) => {
      const head = heads[tie];
      const unit = (along[head] - along[tail]) / Math.hypot(x[head] - x[tail], y[head] - y[tail]);
      sums[tail] += unit;
      sums[head] -= unit;
    });
    return sums;
  });
}
