/** The height of counts and shares. A square-root scale keeps the small ones in sight. */

import { range, ticks } from "d3-array";
import type { Frame } from "../chart/frame";
import { dropdown, labelled } from "../controls";
import type { Store } from "../store";

export type Kind = "sqrt" | "linear";
export type Position = (value: number) => number;

const TICK_GAP = 20;

export function scaleKind(store: Store, usual: Kind): Kind {
  const chosen = store.get("scale");
  return chosen === "auto" ? usual : chosen;
}

export function scaleChoice(store: Store, usual: Kind): HTMLElement {
  const options: [Kind, string][] = [
    ["linear", "Linear"],
    ["sqrt", "Square root"],
  ];
  const select = dropdown(options, (kind) => store.set("scale", kind));
  store.watch(["scale"], () => {
    select.selectedIndex = options.findIndex(([kind]) => kind === scaleKind(store, usual));
  });
  return labelled("Scale", select);
}

/** Draws an axis from 0 to `highest` whose ticks are multiples of `unit`, and gives its scale. */
export function heightAxis(
  frame: Frame,
  kind: Kind,
  highest: number,
  unit: number,
  label: (value: number) => string,
): Position {
  const warp = kind === "sqrt" ? Math.sqrt : (value: number) => value;
  const position = frame.y([0, warp(highest) * 1.05]);
  const y = (value: number) => position(warp(value));
  const multiples =
    kind === "sqrt"
      ? range(16).flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power))
      : ticks(0, highest / unit, 4).filter(Number.isInteger);
  const values = [0];
  for (const value of multiples.map((multiple) => multiple * unit)) {
    if (value <= highest && y(values[values.length - 1]) - y(value) >= TICK_GAP) values.push(value);
  }
  frame.yAxis(values.map((value) => [y(value), label(value)]));
  return y;
}
