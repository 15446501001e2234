import type { Tooltip } from "./chart/tooltip";
import type { Store } from "./store";

/** The places that one tab fills. */
export interface Stage {
  store: Store;
  width: number;
  controls: HTMLElement;
  legend: HTMLElement;
  figures: HTMLElement;
  caption: HTMLElement;
  tooltip: Tooltip;
}

/** The gap between figures, as in the style sheet. */
export const GAP = 26;

/** The width of each of `panels` figures, in rows that are as even as can be. */
export function panelWidth(stage: Stage, panels: number, least = 250): number {
  const most = Math.max(1, Math.floor((stage.width + GAP) / (least + GAP)));
  const columns = Math.ceil(panels / Math.ceil(panels / most));
  return Math.min(640, Math.floor((stage.width - GAP * (columns - 1)) / columns));
}
