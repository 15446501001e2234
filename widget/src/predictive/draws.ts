/** Which draws are in which series, and which the brushes keep. */

import { max } from "d3-array";
import type { Histograms, Model } from "../page";
import type { Range, State } from "../store";

export interface Series {
  name: string;
  model: number;
  /** Positions in the model's draws. */
  draws: Uint32Array;
}

/** The numbers of blocks to condition on: those of the models in which it varies. */
export function blockCounts(models: Model[]): number[] {
  const counts = new Set(models.filter(varies).flatMap((model) => [...new Set(model.n_blocks)]));
  return [...counts].sort((a, b) => a - b);
}

function varies({ n_blocks }: Model): boolean {
  return n_blocks.some((blocks) => blocks !== n_blocks[0]);
}

export function chainCount(model: Model): number {
  return (max(model.chain) ?? 0) + 1;
}

export function split(models: Model[], overlay: State["overlay"], blocks: number | null): Series[] {
  return models.flatMap((model, index) => {
    let draws = model.chain.map((_, i) => i);
    if (blocks !== null && varies(model)) draws = draws.filter((i) => model.n_blocks[i] === blocks);
    if (overlay === "models") return [{ name: model.name, model: index, draws }];
    return Array.from({ length: chainCount(model) }, (_, chain) => ({
      name: models.length > 1 ? `${model.name}, chain ${chain}` : `Chain ${chain}`,
      model: index,
      draws: draws.filter((i) => model.chain[i] === chain),
    }));
  });
}

/** For each model, 1 where a draw lies inside every brush. */
export function inside({ models, statistics }: Histograms, brushes: Record<string, Range>) {
  const brushed = statistics.filter(({ label }) => Object.hasOwn(brushes, label));
  return models.map((model, index) => {
    const kept = new Uint8Array(model.chain.length).fill(1);
    for (const statistic of brushed) {
      const values = statistic.values[index];
      const [low, high] = brushes[statistic.label];
      if (!values) return kept.fill(0);
      for (let i = 0; i < kept.length; i++) kept[i] &= +(values[i] >= low) & +(values[i] <= high);
    }
    return kept;
  });
}

export function keptCount({ draws, model }: Series, kept: Uint8Array[]): number {
  const mask = kept[model];
  let total = 0;
  for (let i = 0; i < draws.length; i++) total += mask[draws[i]];
  return total;
}
