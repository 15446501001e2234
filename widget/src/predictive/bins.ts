import type { Statistic } from "../page";
import type { Range } from "../store";
import { number } from "../text";

/**
 * Equal bins. For an integer statistic each holds the same number of possible values.
 * `python/localergm/widgets/binning.py` has the same rule, for Matplotlib.
 */
export class Bins {
  readonly count: number;
  readonly width: number;
  readonly start: number;
  private readonly step: number;

  constructor({ low, high, step }: Statistic, most: number) {
    const levels = step ? (high - low) / step + 1 : most;
    const each = Math.ceil(levels / most);
    this.step = step;
    this.count = Math.ceil(levels / each);
    this.width = step ? step * each : (high - low) / most;
    this.start = low - step / 2;
  }

  edge(bin: number): number {
    return this.start + bin * this.width;
  }

  index(values: Float64Array): Uint16Array {
    const { start, width, count } = this;
    const bins = new Uint16Array(values.length);
    for (let i = 0; i < bins.length; i++) {
      bins[i] = Math.min(count - 1, Math.floor((values[i] - start) / width));
    }
    return bins;
  }

  /** The least and the greatest value that the bins from `first` to `last` can hold. */
  range(first: number, last: number): Range {
    // A hair of slack keeps the greatest draw inside despite rounding.
    const slack = !this.step && last === this.count - 1 ? this.width * 1e-9 : 0;
    return [this.edge(first) + this.step / 2, this.edge(last + 1) - this.step / 2 + slack];
  }
}

export function rangeText([low, high]: Range): string {
  return low === high ? number(low) : `${number(low)} to ${number(high)}`;
}
