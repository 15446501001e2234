/** The network, with a pie of membership probabilities on each node. */

import { colour, key, N_COLOURS } from "../chart/legend";
import { button, choice, labelled } from "../controls";
import { html, onKeys } from "../dom";
import { Scene, ZOOM_STEP } from "../network/scene";
import type { Graph } from "../page";
import { plural } from "../text";
import type { Stage } from "../view";

export function networkView(stage: Stage, graph: Graph): void {
  const { store } = stage;
  const scene = new Scene(stage, graph);
  const blocks = graph.block_names;
  stage.figures.append(scene.root);
  stage.controls.append(
    finder(stage, graph, scene),
    choice(store, "ties", "Ties", [
      ["auto", "Automatic"],
      ["all", "All"],
      ["within", "Within blocks"],
      ["none", "None"],
    ]),
    html(
      "span",
      { class: "joined" },
      button("−", () => scene.move((camera) => camera.magnify(1 / ZOOM_STEP)), "Zoom out"),
      button("+", () => scene.move((camera) => camera.magnify(ZOOM_STEP)), "Zoom in"),
      button("Fit", () => scene.move((camera) => camera.reset())),
    ),
  );
  if (blocks.length <= N_COLOURS) {
    stage.legend.append(...blocks.map((name, i) => key(name, colour(i), "disc")));
  }

  store.watch(["nodes", "ties"], () => {
    scene.draw();
    const selected = store.get("nodes").length;
    stage.caption.textContent = [
      `${plural(graph.names.length, "node")}, ${plural(graph.tails.length, "tie")}.`,
      blocks.length ? "Pies show membership probabilities." : "",
      blocks.length > N_COLOURS ? `Colours repeat among ${plural(blocks.length, "block")}.` : "",
      blocks.length && scene.ties === "within"
        ? "Point at a node for its ties to other blocks."
        : "",
      selected
        ? `${plural(selected, "node")} selected.`
        : "Click or Shift-drag to select, drag to pan, Ctrl-scroll to zoom.",
    ].join(" ");
  });
}

function finder({ store }: Stage, { names }: Graph, scene: Scene): HTMLElement {
  const input = html("input", { type: "search", placeholder: "Name, then Enter" });
  input.oninput = () => input.setCustomValidity("");
  const find = () => {
    const wanted = input.value.trim().toLowerCase();
    if (!wanted) return;
    const folded = names.map((name) => name.toLowerCase());
    const exact = folded.indexOf(wanted);
    const node = exact >= 0 ? exact : folded.findIndex((name) => name.includes(wanted));
    if (node < 0) {
      input.setCustomValidity("No node has this name.");
      input.reportValidity();
      return;
    }
    store.set("nodes", [node]);
    scene.visit(node);
  };
  onKeys(input, { Enter: find });
  return labelled("Find", input);
}
