import { assign, clamp, html, onKeys, pointer, svg } from "../dom";
import type { Frame } from "./frame";

export interface Reading {
  heading: string;
  rows: [label: string, value: string, tint?: string][];
}

/** The box that follows the pointer or the keyboard's cursor. Screen readers speak it. */
export class Tooltip {
  readonly root = html("div", { class: "tooltip", role: "status" });

  show({ heading, rows }: Reading, figure: Element, x: number, y: number): void {
    const { root } = this;
    root.replaceChildren(
      html("strong", {}, heading),
      ...rows.map(([label, value, tint]) =>
        html(
          "div",
          {},
          tint ? html("i", { class: tint }) : "",
          html("span", {}, label),
          html("b", {}, value),
        ),
      ),
    );
    const outer = (root.parentElement as HTMLElement).getBoundingClientRect();
    const inner = figure.getBoundingClientRect();
    const left = inner.left - outer.left + x;
    const top = inner.top - outer.top + y - root.offsetHeight / 2;
    const fits = left + 20 + root.offsetWidth < outer.width;
    const shift = Math.max(0, fits ? left + 16 : left - 16 - root.offsetWidth);
    root.style.translate = `${shift}px ${clamp(top, 0, outer.height - root.offsetHeight - 4)}px`;
  }

  hide(): void {
    this.root.replaceChildren();
  }
}

/** Makes a figure take the focus and its own keys. */
export function focusable(figure: SVGSVGElement): void {
  assign(figure, { tabindex: 0, role: "application" });
}

/** Lets the pointer and the arrow keys read the equally wide columns of a frame. */
export class Cursor {
  index = -1;
  /** Called when Shift and an arrow key move the cursor. */
  onExtend = (_from: number, _to: number) => {};
  private anchor = -1;
  private readonly band = svg("rect", { class: "cursor" });

  constructor(
    private readonly frame: Frame,
    private readonly tooltip: Tooltip,
    private readonly columns: number,
    private readonly read: (index: number) => Reading,
  ) {
    const { root } = frame;
    focusable(root);
    frame.marks.before(this.band);
    root.addEventListener("pointermove", (event) => this.show(this.under(event)));
    root.addEventListener("pointerleave", () => this.hide());
    root.addEventListener("blur", () => this.hide());
    onKeys(root, {
      ArrowLeft: (event) => this.step(this.index - 1, event),
      ArrowRight: (event) => this.step(this.index + 1, event),
      Home: (event) => this.step(0, event),
      End: (event) => this.step(columns - 1, event),
    });
  }

  under(event: MouseEvent): number {
    const [x] = pointer(this.frame.root, event);
    return clamp(Math.floor(this.frame.x([0, this.columns]).invert(x)), 0, this.columns - 1);
  }

  private step(target: number, event: KeyboardEvent): void {
    const index = clamp(target, 0, this.columns - 1);
    if (event.shiftKey) {
      if (this.anchor < 0) this.anchor = Math.max(0, this.index);
      this.onExtend(this.anchor, index);
    } else {
      this.anchor = -1;
    }
    this.show(index);
  }

  show(index: number): void {
    const { top, bottom, root } = this.frame;
    const x = this.frame.x([0, this.columns]);
    this.index = index;
    assign(this.band, { x: x(index), y: top, width: x(1) - x(0), height: bottom - top });
    this.tooltip.show(this.read(index), root, x(index + 0.5), top + 24);
  }

  private hide(): void {
    assign(this.band, { width: 0 });
    this.tooltip.hide();
  }
}
