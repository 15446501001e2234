import { mount } from "./app";
import { detachedHost, type Host, Store } from "./store";

/** anywidget's entry point. It returns what to call when the view is removed. */
function render({ model, el }: { model: Host; el: HTMLElement }): () => void {
  const life = new AbortController();
  mount(new Store(model, life.signal), el);
  return () => life.abort();
}

/** The report's entry point: the widget's state, with its page in Base64. */
export function renderReport(el: HTMLElement, state: Record<string, unknown>, page: string): void {
  const text = atob(page);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  render({ model: detachedHost({ ...state, page: new DataView(bytes.buffer) }), el });
}

export default { render };
