import { format } from "d3-format";

export const FONT =
  '-apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Helvetica, Arial, sans-serif';

export const count = format(",d");
export const percent = format(".1~%");
const rounded = format(",.4~r");

export function number(value: number): string {
  return Number.isInteger(value) || Math.abs(value) >= 1e4 ? count(value) : rounded(value);
}

export function plural(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

export function textWidth(text: string, size = 11, weight = 400): number {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** `text`, cut short with an ellipsis if it is wider than `room`. */
export function fitted(text: string, room: number, size = 11, weight = 400): string {
  if (textWidth(text, size, weight) <= room) return text;
  const letters = [...text].slice(0, 200);
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, size, weight) > room) {
    letters.pop();
  }
  return `${letters.join("")}…`;
}
