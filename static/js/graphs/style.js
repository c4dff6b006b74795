export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

const scaled = (size) => (node) => size * (node.data("scale") ?? 1);

export function stylesheet() {
  const rules = {
    node: {
      label: "data(label)",
      width: "data(size)",
      height: "data(size)",
      "background-color": colour("accent"),
      color: colour("ink"),
      "font-family": "system-ui, sans-serif",
      "font-size": scaled(14),
      "text-valign": "bottom",
      "text-margin-y": 3,
      "text-wrap": "wrap",
      "text-max-width": 120,
      "text-outline-color": colour("surface"),
      "text-outline-width": 2.5,
    },
    "node[colour]": { "background-color": "data(colour)" },
    "node[?gold]": { shape: "star", "background-color": colour("gold") },
    "node[?filled]": { "background-opacity": 0, "border-width": 1.5, "border-color": (node) => colour(node.data("gold") ? "gold" : "accent") },
    "node.between": { "background-color": colour("edge"), color: colour("muted"), "font-size": scaled(11) },
    "node.chain": {
      shape: "round-rectangle",
      "background-color": colour("tint"),
      "border-color": colour("line"),
      color: colour("muted"),
      "font-size": scaled(11),
      "text-valign": "top",
      "text-margin-y": -2,
    },
    "node.chain[?weak]": { "background-opacity": 0, "border-style": "dashed", "border-color": colour("edge") },
    edge: { width: "data(width)", "line-color": colour("edge"), opacity: 0.55, "curve-style": "straight" },
    "edge[?directed]": { "curve-style": "bezier", "target-arrow-shape": "triangle", "target-arrow-color": colour("edge") },
    "edge[?dashed]": { "line-style": "dashed" },
    "edge:selected, edge.near": { "line-color": colour("accent"), opacity: 1 },
    "node:selected": { "border-width": 3, "border-color": colour("ink") },
    ".faded": { opacity: 0.2 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
