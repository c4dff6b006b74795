// The chain graph: words boxed by chain, the WordNet paths between them, and a choice of centrality.
import { element, table } from "../html.js";
import { GraphView } from "./view.js";

export class ChainGraph extends GraphView {
  hint = "Select a word to see its sense, its chains and its centralities.";
  shownAtFirst = 20;

  score(node) {
    return node.data.centralities?.[this.control("centrality").value] ?? 0;
  }

  elements(best) {
    const between = this.between(best);
    const words = this.nodeElements(best);
    const synsets = between.map((node) => ({ data: { id: `n${node.id}`, label: node.label, size: 7, node }, classes: "between" }));
    const edges = this.edgesAmong([...best, ...between]).map((edge) => this.edgeElement(edge));
    return [...this.box(words), ...words, ...synsets, ...edges];
  }

  // The other nodes on paths between the words shown: what is left once dead ends are cut off.
  between(best) {
    let others = this.graph.nodes.filter((node) => !best.includes(node) && !node.data.filled);
    for (let before = Infinity; others.length < before; ) {
      before = others.length;
      const ends = this.edgesAmong([...best, ...others]).flatMap((edge) => [edge.source, edge.target]);
      others = others.filter((node) => ends.indexOf(node.id) !== ends.lastIndexOf(node.id));
    }
    return others;
  }

  // A word can be in chains of several paragraphs but in one box only: a strong and long one first.
  box(words) {
    const chains = this.graph.data.chains.toSorted((a, b) => b.strong - a.strong || b.nodes.length - a.nodes.length);
    return chains.flatMap((chain, number) => {
      const members = words.filter(({ data }) => !data.parent && chain.nodes.includes(data.node.id));
      if (members.length < (chain.strong ? 1 : 2)) return [];
      for (const { data } of members) data.parent = `c${number}`;
      return { data: { id: `c${number}`, label: `¶ ${chain.paragraph}`, size: 1, weak: !chain.strong }, classes: "chain", selectable: false };
    });
  }

  layoutOptions() {
    return { idealEdgeLength: 15, nodeRepulsion: 3000, nestingFactor: 0.05, tilingPaddingVertical: 6, tilingPaddingHorizontal: 10 };
  }

  describeNode(selected) {
    const node = selected.data("node");
    const chains = this.graph.data.chains.filter((chain) => chain.nodes.includes(node.id));
    const [heading, neighbours] = super.describeNode(selected);
    const lines = chains.map((chain) => element("p", {}, `${chain.strong ? "Strong" : "Weaker"} chain in ¶ ${chain.paragraph}: ${chain.words.join(", ")}`));
    if (node.data.filled) return [heading, element("p", {}, "It is outside the graph, and fills a lower rank by its frequency."), ...lines];
    return [
      heading,
      element("p", {}, node.data.synset ? `WordNet sense ${node.data.synset}` : "Not in WordNet"),
      ...lines,
      table(["Centrality", "Value"], Object.entries(node.data.centralities).map(([name, value]) => [name, value.toFixed(4)])),
      neighbours,
    ];
  }

  describeEdge(selected) {
    const relation = selected.data("dashed") ? "They share a synset." : "One is a hypernym of the other.";
    return [...super.describeEdge(selected), element("p", {}, relation)];
  }
}
