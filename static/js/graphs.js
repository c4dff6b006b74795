import { ChainGraph } from "./graphs/chains.js";
import { PhraseGraph } from "./graphs/phrases.js";
import { GraphView } from "./graphs/view.js";

const VIEWS = { phrases: PhraseGraph, chains: ChainGraph, words: GraphView };

for (const root of document.querySelectorAll("[data-graph]")) new VIEWS[root.dataset.graph](root).start();
