/** Predictive error against the cap on the number of blocks. */

import { max } from "d3-array";
import { Frame, polyline, roundTicks } from "../chart/frame";
import { colour, key } from "../chart/legend";
import { Cursor } from "../chart/tooltip";
import { clamp, svg } from "../dom";
import type { Sweep } from "../page";
import type { Range } from "../store";
import { count, number } from "../text";
import { panelWidth, type Stage } from "../view";

export function sweepView(stage: Stage, { models, panels }: Sweep): void {
  stage.legend.append(...models.map((name, i) => key(name, colour(i), "disc")));
  stage.caption.textContent =
    "Root-mean-square deviation of the predicted statistic from the observed one. Lower is better.";
  const width = panelWidth(stage, panels.length);
  for (const { label, max_blocks, rmsd } of panels) {
    const frame = new Frame(label, width, clamp(width * 0.72, 220, 300), {
      below: 40,
      left: 46,
      note: "RMSD",
    });
    const caps = [...new Set(max_blocks.flatMap((some) => [...some]))].sort((a, b) => a - b);
    const errors: Range = [0, (max(rmsd, (some) => max(some)) || 1) * 1.06];
    const [x, y] = [frame.x([-0.5, caps.length - 0.5]), frame.y(errors)];
    frame.xAxis(
      caps.map((cap, i) => [x(i), count(cap)]),
      "max_blocks",
    );
    frame.yAxis(roundTicks(y, errors, 4));
    rmsd.forEach((values, model) => {
      const points = Array.from(values, (value, i): [number, number] => [
        x(caps.indexOf(max_blocks[model][i])),
        y(value),
      ]);
      const dots = points.map(([cx, cy]) => svg("circle", { class: "dot", cx, cy, r: 4.5 }));
      const line = svg("path", { class: "line thick", d: polyline(points) });
      frame.marks.append(svg("g", { class: colour(model) }, line, ...dots));
    });
    new Cursor(frame, stage.tooltip, caps.length, (i) => ({
      heading: `${label}, max_blocks ${caps[i]}`,
      rows: models.flatMap((name, model) => {
        const at = max_blocks[model].indexOf(caps[i]);
        return at < 0 ? [] : [[name, number(rmsd[model][at]), colour(model)]];
      }),
    }));
    stage.figures.append(frame.root);
  }
}
