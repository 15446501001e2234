/** Element builders. A string child becomes a text node, so users' text is never markup. */

type Attributes = Record<string, string | number | boolean | undefined>;
export type Child = Node | string;

export function assign<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  return element;
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = assign(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

export function svg<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[K] {
  const element = assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/** Calls the handler named for the pressed key, and keeps that key from the notebook. */
export function onKeys(element: Element, handlers: Record<string, (event: KeyboardEvent) => void>) {
  element.addEventListener("keydown", (event) => {
    const press = event as KeyboardEvent;
    const handler = handlers[press.key];
    if (!handler || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    press.stopPropagation();
    handler(press);
  });
}

/** The pointer's position in the element's own pixels. */
export function pointer(element: Element, event: MouseEvent): [number, number] {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
