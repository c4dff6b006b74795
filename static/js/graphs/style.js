export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export function stylesheet() {
  const rules = {
    node: {
      label: "data(label)",
      width: "data(size)",
      height: "data(size)",
      "background-color": colour("accent"),
      color: colour("ink"),
      "font-family": "system-ui, sans-serif",
      "font-size": 14,
      "text-valign": "bottom",
      "text-margin-y": 3,
      "text-wrap": "wrap",
      "text-max-width": 120,
      "text-outline-color": colour("surface"),
      "text-outline-width": 2.5,
    },
    "node[?gold]": { shape: "star", "background-color": colour("gold") },
    "node.between": { "background-color": colour("edge"), color: colour("muted"), "font-size": 11 },
    "node.chain": {
      shape: "round-rectangle",
      "background-color": colour("tint"),
      "border-color": colour("line"),
      color: colour("muted"),
      "font-size": 11,
      "text-valign": "top",
      "text-margin-y": -2,
    },
    edge: { width: "data(width)", "line-color": colour("edge"), opacity: 0.55, "curve-style": "straight" },
    "edge[?dashed]": { "line-style": "dashed" },
    "edge:selected, edge.near": { "line-color": colour("accent"), opacity: 1 },
    "node:selected": { "border-width": 3, "border-color": colour("ink") },
    ".faded": { opacity: 0.2 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
