// A graph in Cytoscape, with a list that says the same. The settings of a lone graph are kept in the URL.
import { element, save, table } from "../html.js";
import { select, selection, show } from "../selection.js";
import { colour, stylesheet } from "./style.js";

const PADDING = 24;
const NARROW = 500;

export class GraphView {
  hint = "Select a node to see its neighbours.";
  shownAtFirst = 25;

  constructor(root) {
    this.root = root;
    this.graph = JSON.parse(root.querySelector("script").textContent);
    this.graph.nodes.forEach((node, id) => Object.assign(node, { id, score: node.score ?? 0 }));
    this.graph.edges.forEach((edge, id) => Object.assign(edge, { id, weight: edge.weight ?? 1 }));
    this.ranked = this.graph.nodes.filter((node) => "rank" in node);
    this.settings = [...root.querySelectorAll("input, select")];
  }

  control(name) {
    return this.root.querySelector(`[name="${name}"]`);
  }

  start() {
    this.cy = cytoscape({ container: this.root.querySelector(".canvas"), style: stylesheet(), minZoom: 0.1, maxZoom: 3, boxSelectionEnabled: false });
    this.cy.on("select unselect", () => this.explain());
    this.cy.on("tap", ({ target }) => this.announce(target));
    const stopped = new AbortController();
    const { signal } = stopped;
    selection.addEventListener("change", () => selection.source !== this && this.follow(), { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.cy.style(stylesheet()), { signal });
    this.cy.on("resize", () => this.cy.destroyed() || this.fit());
    this.control("fit").addEventListener("click", () => this.fit());
    this.control("save").addEventListener("click", () => this.save());

    this.setDefaults();
    const remembered = new URLSearchParams(location.search);
    for (const setting of this.settings) {
      const value = remembered.get(setting.name);
      const allowed = !setting.options || [...setting.options].some((option) => option.value === value);
      if (value !== null && allowed) setting.value = value;
      setting.addEventListener("input", () => this.showSettings());
      setting.addEventListener("change", () => this.change(setting));
    }
    this.draw();
    return () => (stopped.abort(), this.cy.destroy());
  }

  announce(item) {
    if (item === this.cy || item.isNode()) select(item.data("node")?.mark ?? null, this);
  }

  // A phrase that is no node here is stood for by its words.
  wanted() {
    const own = this.ranked.find((node) => node.mark === selection.mark);
    return own ? [own] : this.ranked.filter((node) => selection.words.includes(node.mark));
  }

  // A node beyond those shown is brought in.
  follow() {
    if (this.wanted().some((node) => this.cy.$id(`n${node.id}`).empty())) this.draw();
    else this.selectWanted();
  }

  selectWanted() {
    this.cy.$(":selected").unselect();
    for (const node of this.wanted()) this.cy.$id(`n${node.id}`).select();
  }

  setDefaults() {
    const value = this.cy.width() < NARROW ? 12 : this.shownAtFirst;
    Object.assign(this.control("shown"), { max: this.ranked.length, value });
  }

  change(setting) {
    if (document.querySelectorAll("[data-graph]").length === 1) {
      const url = new URL(location);
      url.searchParams.set(setting.name, setting.value);
      // htmx restores only the entries that carry its state.
      history.replaceState(history.state, "", url);
    }
    this.draw();
  }

  showSettings() {
    this.root.querySelector('[data-value="shown"]').textContent = `${this.control("shown").value} of ${this.graph.data.total}`;
  }

  score(node) {
    return node.score;
  }

  scoreText(node) {
    return node.data?.filled ? "filled" : this.score(node).toFixed(4);
  }

  best() {
    const count = this.control("shown").valueAsNumber;
    const wanted = this.wanted();
    return this.ranked.toSorted((a, b) => this.score(b) - this.score(a)).filter((node, place) => place < count || wanted.includes(node));
  }

  edgesAmong(nodes) {
    const ids = new Set(nodes.map((node) => node.id));
    return this.graph.edges.filter((edge) => ids.has(edge.source) && ids.has(edge.target));
  }

  nodeElements(nodes) {
    const top = Math.max(...nodes.map((node) => this.score(node))) || 1;
    return nodes.map((node) => {
      const size = (12 + 32 * (this.score(node) / top) ** 0.75) * (node.gold ? 1.3 : 1);
      return { data: { id: `n${node.id}`, label: node.label, gold: node.gold, filled: node.data?.filled, size, node } };
    });
  }

  edgeElement(edge, width = 1.5) {
    return { data: { id: `e${edge.id}`, source: `n${edge.source}`, target: `n${edge.target}`, width, dashed: edge.data?.synonym, edge } };
  }

  elements(best) {
    return [...this.nodeElements(best), ...this.edgesAmong(best).map((edge) => this.edgeElement(edge))];
  }

  layoutOptions() {
    return { idealEdgeLength: 45, nodeRepulsion: 6000 };
  }

  draw() {
    const best = this.best();
    this.showSettings();
    this.cy.elements().remove();
    this.cy.add(this.elements(best));
    arrange(this.cy, this.layoutOptions());
    this.fit();
    const entry = (node) => {
      const score = element("small", {}, this.scoreText(node));
      const button = element("button", { type: "button" }, node.gold ? "★ " : "", node.label, score);
      button.dataset.mark = node.mark;
      return element("li", {}, button);
    };
    this.root.querySelector(".nodes").replaceChildren(...best.map(entry));
    this.tabulate();
    show();
    this.explain();
    this.selectWanted();
  }

  tabulate() {
    const rows = this.cy.edges().map((edge) => [edge.source().data("label"), edge.target().data("label"), String(edge.data("edge")?.weight ?? 1)]);
    this.root.querySelector(".edges .report").replaceChildren(table(["From", "To", "Weight"], rows));
  }

  fit() {
    this.cy.fit(undefined, PADDING);
    // Labels grow as the picture shrinks, as far as they can without running together.
    this.cy.nodes().data("scale", Math.min(Math.max(0.9 / this.cy.zoom(), 1), 1.5));
    this.cy.fit(undefined, PADDING);
    if (this.cy.zoom() > 1.25) this.cy.zoom(1.25).center();
  }

  // A button that selects a node or an edge, for those who cannot click the canvas.
  selector(id, className, ...content) {
    const onclick = () => {
      this.cy.$(":selected").unselect();
      this.announce(this.cy.$id(id).select());
    };
    return element("button", { type: "button", className, onclick }, ...content);
  }

  explain() {
    const every = this.cy.$(":selected").not(".chain");
    const [selected] = every;
    const details = this.root.querySelector(".details");
    this.cy.elements().removeClass("faded near");
    if (!selected) return details.replaceChildren(element("p", { className: "muted" }, this.hint));
    const near = selected.isNode() ? every.closedNeighborhood() : selected.union(selected.connectedNodes());
    this.cy.elements().not(near).not(".chain").addClass("faded");
    near.edges().addClass("near");
    details.replaceChildren(...(selected.isNode() ? this.describeNode(selected) : this.describeEdge(selected)));
  }

  describeNode(selected) {
    const neighbours = selected.neighborhood("node").map((node) => [this.selector(node.id(), "link", node.data("label"))]);
    return [element("h3", {}, selected.data("label")), neighbours.length ? table(["Linked to"], neighbours) : "It has no edge here."];
  }

  describeEdge(selected) {
    return [element("h3", {}, `${selected.source().data("label")} – ${selected.target().data("label")}`)];
  }

  save() {
    save(this.cy.png({ output: "blob", full: true, scale: 2, bg: colour("surface") }), `${this.root.dataset.name}-graph.png`);
  }
}

// Lays out each component alone, then sets them in columns that fill the canvas's shape, so that
// loose nodes cannot shrink the main component.
function arrange(cy, options) {
  const groups = components(cy).toSorted((a, b) => b.length - a.length);
  for (const group of groups.filter((group) => group.length > 1)) {
    group.layout({ name: "fcose", animate: false, fit: false, quality: "proof", nodeDimensionsIncludeLabels: true, ...options }).run();
  }
  const boxes = groups.map((group) => group.boundingBox());
  const area = boxes.reduce((sum, box) => sum + (box.w + PADDING) * (box.h + PADDING), 0);
  const height = Math.max(1.1 * Math.sqrt((area * cy.height()) / cy.width()), ...boxes.map((box) => box.h));
  let [x, y, columnWidth] = [0, 0, 0];
  groups.forEach((group, i) => {
    const box = boxes[i];
    if (y + box.h > height + 1) [x, y, columnWidth] = [x + columnWidth + PADDING, 0, 0];
    columnWidth = Math.max(columnWidth, box.w, 90);
    group.nodes(":childless").shift({ x: x - box.x1 + Math.max(90 - box.w, 0) / 2, y: y - box.y1 });
    y += box.h + PADDING;
  });
}

// What hangs together by edges or by a shared box.
function components(cy) {
  const groups = [];
  let left = cy.nodes();
  while (left.nonempty()) {
    let group = left.first();
    for (let size = 0; size < group.length; ) {
      size = group.length;
      group = group.union(group.closedNeighborhood()).union(group.parent()).union(group.children());
    }
    groups.push(group);
    left = left.not(group);
  }
  return groups;
}
