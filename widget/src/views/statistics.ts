/** Predictive histograms that filter each other. */

import { sum } from "d3-array";
import { colour, key } from "../chart/legend";
import { button, checklist, choice, labelled } from "../controls";
import { html } from "../dom";
import type { Histograms } from "../page";
import { rangeText } from "../predictive/bins";
import { blockCounts, chainCount, inside, keptCount, split } from "../predictive/draws";
import { Histogram } from "../predictive/histogram";
import { scaleChoice } from "../predictive/scale";
import type { Store } from "../store";
import { count, percent, plural } from "../text";
import { panelWidth, type Stage } from "../view";

export function statisticsView(stage: Stage, data: Histograms): void {
  addControls(stage, data);
  stage.store.rebuild(["statistics", "bins", "scale", "overlay", "n_blocks"], (store) =>
    addHistograms({ ...stage, store }, data),
  );
}

function addControls({ store, controls }: Stage, { models, statistics, shown }: Histograms): void {
  const labels = statistics.map(({ label }) => label);
  controls.append(
    checklist(store, "statistics", "Statistics", labels, shown),
    binSlider(store),
    scaleChoice(store, "linear"),
  );
  if (models.some((model) => chainCount(model) > 1)) {
    controls.append(
      choice(store, "overlay", "Colour by", [
        ["models", "Model"],
        ["chains", "Chain"],
      ]),
    );
  }
  const counts = blockCounts(models).map((blocks): [number, string] => [blocks, count(blocks)]);
  if (counts.length) {
    controls.append(choice(store, "n_blocks", "Blocks", [[null, "Any"], ...counts]));
  }
  const clear = button("Clear selection", () => store.set("brushes", {}));
  store.watch(["brushes"], () => {
    clear.disabled = Object.keys(store.get("brushes")).length === 0;
  });
  controls.append(clear);
}

function binSlider(store: Store): HTMLElement {
  const slider = html("input", { type: "range", min: 5, max: 100 });
  slider.oninput = () => store.preview("bins", slider.valueAsNumber);
  slider.onchange = () => store.set("bins", slider.valueAsNumber);
  store.watch(["bins"], () => {
    slider.valueAsNumber = store.get("bins");
    slider.title = `At most ${store.get("bins")} bins`;
  });
  return labelled("Bins", slider);
}

function addHistograms(stage: Stage, data: Histograms): void {
  const { store } = stage;
  const series = split(data.models, store.get("overlay"), store.get("n_blocks"));
  const chosen = (store.get("statistics") ?? data.shown).flatMap(
    (label) => data.statistics.find((statistic) => statistic.label === label) ?? [],
  );
  const width = panelWidth(stage, chosen.length);
  const histograms = chosen.map((statistic) => new Histogram(stage, statistic, series, width));
  stage.figures.replaceChildren(...histograms.map(({ frame }) => frame.root));
  stage.legend.replaceChildren(...series.map(({ name }, i) => key(name, colour(i), "square")));
  if (chosen.some(({ observed }) => observed.some((value) => value !== null))) {
    stage.legend.append(key("Observed", "ink", "rule"));
  }

  const total = sum(series, ({ draws }) => draws.length);
  store.watch(["brushes"], () => {
    const brushes = store.get("brushes");
    const kept = inside(data, brushes);
    for (const histogram of histograms) histogram.draw(kept);
    const rules = Object.entries(brushes).map(([label, range]) => `${label} ${rangeText(range)}`);
    const selected = sum(series, (one) => keptCount(one, kept));
    const share = percent(selected / (total || 1));
    stage.caption.textContent = rules.length
      ? `${count(selected)} of ${plural(total, "draw")} selected (${share}): ${rules.join("; ")}.`
      : `${plural(total, "draw")}. Drag across a histogram, or press Shift and the arrow keys, to filter the others.`;
  });
}
