/** Saves the figures and legend on show as one SVG or PNG file. */

import { max, min } from "d3-array";
import { assign, html, svg } from "./dom";

const PADDING = 12;
const PNG_SCALE = 3;
// Drawing programs read attributes, but not our style sheet's variables.
const PAINT = ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width"];
const SHAPE = [...PAINT, "stroke-linejoin", "shape-rendering"];
const TYPE = [...PAINT, "font-family", "font-size", "font-weight", "text-anchor", "paint-order"];

function standalone(source: SVGSVGElement): SVGGElement {
  const copy = source.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  source.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const name of element.tagName === "text" ? TYPE : SHAPE) {
      copies[i].setAttribute(name, style.getPropertyValue(name));
    }
  });
  for (const cursor of copy.querySelectorAll(".cursor, .marker")) cursor.remove();
  return svg("g", {}, copy);
}

function compose(panel: HTMLElement): SVGSVGElement {
  const figures = [...panel.querySelectorAll("svg")];
  const boxes = figures.map((figure) => figure.getBoundingClientRect());
  const left = (min(boxes, (box) => box.left) ?? 0) - PADDING;
  const top = (min(boxes, (box) => box.top) ?? 0) - PADDING;
  const width = Math.ceil((max(boxes, (box) => box.right) ?? 0) + PADDING - left);
  const height = Math.ceil((max(boxes, (box) => box.bottom) ?? 0) + PADDING - top);
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("rect", { width, height, fill: getComputedStyle(panel).getPropertyValue("--paper") }),
    ...figures.map((figure, i) =>
      assign(standalone(figure), {
        transform: `translate(${boxes[i].left - left} ${boxes[i].top - top})`,
      }),
    ),
  );
}

async function rasterize(drawing: Blob): Promise<Blob> {
  const image = html("img", { src: URL.createObjectURL(drawing) });
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function save(panel: HTMLElement, name: string, kind: "svg" | "png"): Promise<void> {
  const markup = new XMLSerializer().serializeToString(compose(panel));
  const drawing = new Blob([markup], { type: "image/svg+xml" });
  const href = URL.createObjectURL(kind === "svg" ? drawing : await rasterize(drawing));
  html("a", { href, download: `${name}.${kind}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
