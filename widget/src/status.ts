/** The progress of a run, and its Stop button. */

import { colour } from "./chart/legend";
import { button } from "./controls";
import { html } from "./dom";
import type { Store } from "./store";

const POLL_MILLISECONDS = 400;

export function statusBar(store: Store): HTMLElement {
  const text = html("span");
  const meters = html("span", { class: "meters" });
  const stop = button("Stop", () => {
    stop.disabled = true;
    store.host.send({ action: "stop" });
  });
  const bar = html("div", { class: "status" }, meters, text, stop);

  // The page asks for news, since marimo and Colab lose what another thread sends. It asks again
  // only once answered, so that requests do not pile up behind a busy kernel.
  let timer = 0;
  store.signal.addEventListener("abort", () => clearTimeout(timer));
  store.watch(["status"], () => {
    const status = store.get("status");
    clearTimeout(timer);
    bar.hidden = !status;
    if (!status) return;
    text.textContent = status.text;
    stop.hidden = !(status.running && status.background);
    meters.hidden = !status.running;
    meters.replaceChildren(
      ...status.chains.map((value, i) =>
        html("progress", { class: colour(i), value, "aria-label": `Chain ${i}` }),
      ),
    );
    if (!stop.hidden) {
      timer = setTimeout(() => store.host.send({ action: "poll" }), POLL_MILLISECONDS);
    }
  });
  return bar;
}
