// The phrase graph: an edge threshold, and the matched terms and articles behind each edge.
import { element, table } from "../html.js";
import { GraphView } from "./view.js";

// The thesis's Figure 4.1 draws edges above 0.2. Ours starts higher if that gives a thicket.
const LOWEST_AT_FIRST = 0.2;
const EDGES_A_NODE = 1.8;

export class PhraseGraph extends GraphView {
  hint = "Select a phrase to see its terms, or an edge to see which terms were matched.";

  setDefaults() {
    super.setDefaults();
    const best = this.best();
    const weights = this.edgesAmong(best).map((edge) => edge.weight).sort((a, b) => b - a);
    this.control("threshold").value = Math.max(LOWEST_AT_FIRST, weights[Math.round(EDGES_A_NODE * best.length)] ?? 0);
  }

  showSettings() {
    super.showSettings();
    this.root.querySelector('[data-value="threshold"]').textContent = this.control("threshold").valueAsNumber.toFixed(2);
  }

  elements(best) {
    const edges = this.edgesAmong(best).filter((edge) => edge.weight >= this.control("threshold").valueAsNumber);
    return [...this.nodeElements(best), ...edges.map((edge) => this.edgeElement(edge, 0.75 + 7 * edge.weight ** 2))];
  }

  layoutOptions() {
    return { idealEdgeLength: (edge) => 35 + 50 * (1 - edge.data("edge").weight), nodeRepulsion: 12000, edgeElasticity: 0.1 };
  }

  get conceptName() {
    return { wikipedia: "article", wordnet: "synset" }[this.graph.data.knowledge] ?? "concept";
  }

  term({ term, concept }) {
    return element("span", {}, term, element("br"), element("small", {}, concept ?? `no ${this.conceptName}`));
  }

  describeNode(selected) {
    const node = selected.data("node");
    const edges = selected.connectedEdges().sort((a, b) => b.data("edge").weight - a.data("edge").weight);
    const related = edges.map((edge) => [
      this.selector(edge.id(), "link", edge.connectedNodes().not(selected).data("label")),
      edge.data("edge").weight.toFixed(2),
    ]);
    return [
      element("h3", {}, node.label),
      table(["Term", `Its ${this.conceptName}`], node.data.terms.map(({ term, concept }) => [term, concept ?? "none"])),
      related.length ? table(["Related to", "Weight"], related) : "It has no edge above the threshold.",
    ];
  }

  describeEdge(selected) {
    const edge = selected.data("edge");
    const [a, b] = [edge.source, edge.target].map((id) => this.graph.nodes[id].data.terms);
    const matches = edge.data.matches;
    const sum = matches.map(([, , weight]) => weight.toFixed(2)).join(" + ");
    const heading = `Term, ${this.conceptName}`;
    return [
      ...super.describeEdge(selected),
      table([heading, heading, "Weight"], matches.map(([i, j, weight]) => [this.term(a[i]), this.term(b[j]), weight.toFixed(2)])),
      element("p", {}, `Relatedness: 2 × (${sum}) / (${a.length} + ${b.length} terms) = ${edge.weight.toFixed(2)}`),
    ];
  }
}
