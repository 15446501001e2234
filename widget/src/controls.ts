/** Native form controls, bound both ways to the store. */

import { html, onKeys } from "./dom";
import type { State, Store } from "./store";

export function button(label: string, press: () => void, name?: string): HTMLButtonElement {
  const element = html("button", { type: "button", "aria-label": name, title: name }, label);
  element.onclick = press;
  return element;
}

export function labelled(label: string, control: HTMLElement): HTMLElement {
  control.setAttribute("aria-label", label);
  return html("label", {}, html("span", {}, label), control);
}

export function dropdown<T>(options: [T, string][], choose: (value: T) => void) {
  const select = html("select", {}, ...options.map(([, text]) => html("option", {}, text)));
  select.onchange = () => choose(options[select.selectedIndex][0]);
  return select;
}

export function choice<K extends keyof State>(
  store: Store,
  key: K,
  label: string,
  options: [State[K], string][],
): HTMLElement {
  const select = dropdown(options, (value) => store.set(key, value));
  store.watch([key], () => {
    select.selectedIndex = options.findIndex(([value]) => value === store.get(key));
  });
  return labelled(label, select);
}

/** A drop-down list of check boxes. While the state is null, `initial` is ticked. */
export function checklist(
  store: Store,
  key: "statistics" | "parameters",
  label: string,
  options: string[],
  initial: string[],
): HTMLElement {
  const boxes = options.map(() => html("input", { type: "checkbox" }));
  const summary = html("summary");
  const list = html("div", {}, ...boxes.map((box, i) => html("label", {}, box, options[i])));
  const details = html("details", {}, summary, list);
  list.onchange = () => {
    const ticked = options.filter((_, i) => boxes[i].checked);
    store.set(key, ticked);
  };
  store.watch([key], () => {
    const ticked = new Set(store.get(key) ?? initial);
    for (const [i, box] of boxes.entries()) box.checked = ticked.has(options[i]);
    summary.textContent = `${label}: ${boxes.filter((box) => box.checked).length} of ${boxes.length}`;
  });
  onKeys(details, {
    Escape() {
      details.open = false;
      summary.focus();
    },
  });
  const closeFromOutside = (event: Event) => {
    if (!event.composedPath().includes(details)) details.open = false;
  };
  document.addEventListener("pointerdown", closeFromOutside, { signal: store.signal });
  return details;
}
