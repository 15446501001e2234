/** What Python sends. `python/localergm/widgets/page.py` describes each field. */

export interface Model {
  name: string;
  chain: Uint32Array;
  n_blocks: Uint32Array;
}

export interface Statistic {
  label: string;
  low: number;
  high: number;
  step: number;
  values: (Float64Array | null)[];
  observed: (number | null)[];
}

export interface Histograms {
  models: Model[];
  statistics: Statistic[];
  shown: string[];
}

export interface FitPanel {
  title: string;
  counted: string;
  categories: string[];
  ordered: number;
  observed: Float64Array | null;
  quantiles: (Float64Array[] | null)[];
}

export interface Fit {
  models: string[];
  panels: FitPanel[];
}

export interface Graph {
  names: string[];
  x: Float32Array;
  y: Float32Array;
  tails: Uint32Array;
  heads: Uint32Array;
  directed: boolean;
  block: Uint32Array;
  block_names: string[];
  slice_start: Uint32Array;
  slice_block: Uint32Array;
  slice_share: Float32Array;
}

export interface Partitions {
  order: Uint32Array;
  band: number;
  percent: Uint8Array;
  n_blocks: Uint32Array;
  share: Float64Array;
}

export interface Trace {
  label: string;
  verdict: string;
  healthy: boolean;
  spacing: number;
  chains: Float64Array[];
  discrete: boolean;
  grid: Float64Array;
  densities: Float64Array[];
}

export interface Sweep {
  models: string[];
  panels: { label: string; max_blocks: Uint32Array[]; rmsd: Float64Array[] }[];
}

export interface Table {
  title: string;
  columns: string[];
  numeric: boolean[];
  rows: string[][];
}

export interface Page {
  title: string;
  notices: string[];
  histograms: Histograms | null;
  fit: Fit | null;
  graph: Graph | null;
  partitions: Partitions | null;
  traces: Trace[] | null;
  sweep: Sweep | null;
  tables: Table[] | null;
}

const ARRAYS = {
  uint8: Uint8Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** Reads the length of a JSON header, the header, and the arrays that it points to. */
export function decode(bytes: DataView): Page {
  const whole = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const end = 4 + bytes.getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(whole.subarray(4, end)), (_, value) => {
    if (!value?.dtype) return value;
    const { buffer } = whole.slice(end + value.start, end + value.stop);
    return new ARRAYS[value.dtype as keyof typeof ARRAYS](buffer);
  });
}
