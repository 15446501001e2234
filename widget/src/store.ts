/** The state that the user controls. Each key is a trait of the Python widget. */

export type Range = [number, number];

export interface Status {
  text: string;
  chains: number[];
  running: boolean;
  background: boolean;
}

export interface State {
  page: DataView;
  status: Status | null;
  tab: string;
  theme: "auto" | "light" | "dark";
  statistics: string[] | null;
  bins: number;
  overlay: "models" | "chains";
  n_blocks: number | null;
  brushes: Record<string, Range>;
  scale: "auto" | "sqrt" | "linear";
  nodes: number[];
  ties: "auto" | "all" | "within" | "none";
  parameters: string[] | null;
}

/** The part of anywidget's model that we use. */
export interface Host {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  save_changes(): void;
  on(event: string, listener: () => void): void;
  off(event: string, listener: () => void): void;
  send(message: unknown): void;
}

export class Store {
  /** Listeners added through this store end when `signal` aborts. */
  constructor(
    readonly host: Host,
    readonly signal: AbortSignal,
  ) {}

  get<K extends keyof State>(key: K): State[K] {
    return this.host.get(key) as State[K];
  }

  /** Changes the page alone, as in the middle of a drag. */
  preview<K extends keyof State>(key: K, value: State[K]): void {
    this.host.set(key, value);
  }

  set<K extends keyof State>(key: K, value: State[K]): void {
    this.preview(key, value);
    this.host.save_changes();
  }

  /** Calls `listener` now and whenever one of `keys` changes. */
  watch(keys: (keyof State)[], listener: () => void): void {
    for (const key of keys) {
      const guarded = () => this.signal.aborted || listener();
      this.host.on(`change:${key}`, guarded);
      this.signal.addEventListener("abort", () => this.host.off(`change:${key}`, guarded));
    }
    listener();
  }

  /** Like `watch`, but what one call of `build` listens to is dropped before the next. */
  rebuild(keys: (keyof State)[], build: (store: Store) => void): () => void {
    let life = new AbortController();
    this.signal.addEventListener("abort", () => life.abort());
    const again = () => {
      life.abort();
      life = new AbortController();
      build(new Store(this.host, life.signal));
    };
    this.watch(keys, again);
    return again;
  }
}

/** A host with no kernel behind it, for the report. */
export function detachedHost(state: Record<string, unknown>): Host {
  const events = new EventTarget();
  return {
    get: (key) => state[key],
    set(key, value) {
      if (state[key] === value) return;
      state[key] = value;
      events.dispatchEvent(new Event(`change:${key}`));
    },
    on: (event, listener) => events.addEventListener(event, listener),
    off: (event, listener) => events.removeEventListener(event, listener),
    save_changes() {},
    send() {},
  };
}
