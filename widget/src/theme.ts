import type { Store } from "./store";

/** Notebooks name their themes in many ways, but all write light text on a dark one. */
function hasLightText(element: HTMLElement): boolean {
  const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = getComputedStyle(element).color;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return red + green + blue > 3 * 128;
}

/** Keeps `app` in the chosen theme, or in that of the page around `host`. */
export function followTheme(store: Store, host: HTMLElement, app: HTMLElement): () => void {
  const apply = () => {
    const theme = store.get("theme");
    app.classList.toggle("dark", theme === "auto" ? hasLightText(host) : theme === "dark");
  };
  // The style sheet gives the host's colour a transition, so that a change of it is an event.
  host.addEventListener("transitionend", apply);
  // JupyterLab changes theme while its page is hidden, when nothing transitions.
  const observer = new MutationObserver(apply);
  observer.observe(document.body, { attributes: true });
  store.signal.addEventListener("abort", () => observer.disconnect());
  store.watch(["theme"], apply);
  return apply;
}
