// People or phrases in clusters. A node or an edge leads to its passages.
import { COLOURS } from "../charts/options.js";
import { element } from "../html.js";
import { GraphView } from "./view.js";

export class Network extends GraphView {
  hint = "Select a node or an edge to open its passages.";
  shownAtFirst = 35;

  scoreText(node) {
    return `${node.score}, cluster ${node.data.cluster}`;
  }

  elements(best) {
    const heaviest = Math.max(...this.graph.edges.map((edge) => edge.weight));
    const nodes = this.nodeElements(best);
    for (const { data } of nodes) data.colour = COLOURS[(data.node.data.cluster - 1) % COLOURS.length];
    const edges = this.edgesAmong(best).map((edge) => this.edgeElement(edge, 1 + 7 * Math.sqrt(edge.weight / heaviest)));
    for (const { data } of edges) data.directed = this.graph.data.directed;
    return [...nodes, ...edges];
  }

  layoutOptions() {
    return { idealEdgeLength: 70, nodeRepulsion: 9000 };
  }

  passages({ query }, count) {
    const href = `${this.root.closest("[data-passages]").dataset.passages}&${query}`;
    return element("p", {}, element("a", { href }, `${count} document${count === 1 ? "" : "s"}`));
  }

  describeNode(selected) {
    const [heading, neighbours] = super.describeNode(selected);
    return [heading, this.passages(selected.data("node"), selected.data("node").score), neighbours];
  }

  describeEdge(selected) {
    const edge = selected.data("edge");
    return [...super.describeEdge(selected), this.passages(edge, edge.weight), edge.data?.about?.join(" · ") ?? ""];
  }
}
