import { svg } from "../dom";
import { fitted, textWidth } from "../text";

export const N_COLOURS = 10;

/** The class that sets `color` for a model, chain or block. */
export function colour(index: number): string {
  return `c${index % N_COLOURS}`;
}

const SYMBOLS = {
  square: "M0 4h11v11h-11z",
  disc: "M0 9.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0",
  dot: "M2.5 9.5a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  rule: "M4.5 2h2v15h-2z",
  line: "M0 8.5h11v2h-11z",
};

/** One entry of a legend. It is an SVG so that a saved figure includes it. */
export function key(label: string, tint: string, symbol: keyof typeof SYMBOLS): SVGSVGElement {
  const text = fitted(label, 420, 12);
  return svg(
    "svg",
    { width: Math.ceil(textWidth(text, 12)) + 19, height: 18, role: "img", "aria-label": label },
    svg("path", { class: `solid ${tint}`, d: SYMBOLS[symbol] }),
    svg("text", { class: "key", x: 17, y: 14 }, text),
  );
}

export function chainKeys(chains: number): SVGSVGElement[] {
  return Array.from({ length: chains }, (_, i) => key(`Chain ${i}`, colour(i), "line"));
}
