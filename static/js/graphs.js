import { ChainGraph } from "./graphs/chains.js";
import { Network } from "./graphs/network.js";
import { PhraseGraph } from "./graphs/phrases.js";
import { GraphView } from "./graphs/view.js";
import { onEach } from "./html.js";

const VIEWS = { phrases: PhraseGraph, chains: ChainGraph, network: Network };

onEach("[data-graph]", (root) => new (VIEWS[root.dataset.graph] ?? GraphView)(root).start());
