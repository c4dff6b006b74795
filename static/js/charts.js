// Draws the charts that the server describes, lists their figures as a table, and saves them as SVG.
import { element, onEach, save, table } from "./html.js";
import { option } from "./charts/options.js";

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const dark = matchMedia("(prefers-color-scheme: dark)");
const screen = () => ({ ink: colour("ink"), line: colour("line"), surface: colour("surface"), dark: dark.matches });
const PAPER = { ink: "#000", line: "#ddd", surface: "#fff", dark: false };

onEach("[data-chart]", (root) => {
  const chart = JSON.parse(root.querySelector("script").textContent);
  const plot = root.querySelector(".plot");
  const drawn = echarts.init(plot, null, { renderer: "svg" });
  const draw = () => (drawn.resize(), drawn.setOption(option(chart, screen(), plot.clientWidth), true));
  const sizes = new ResizeObserver(draw);
  sizes.observe(plot);
  dark.addEventListener("change", draw);

  root.querySelector("button").onclick = () => {
    const copy = echarts.init(null, null, { renderer: "svg", ssr: true, width: 640, height: 400 });
    copy.setOption(option(chart, PAPER, 640));
    save(new Blob([copy.renderToSVGString()], { type: "image/svg+xml" }), `${chart.title}.svg`);
    copy.dispose();
  };
  const details = root.querySelector("details");
  const cells = () => chart.rows.map((row) => row.map((cell) => String(cell ?? "–")));
  details.addEventListener("toggle", () => details.append(element("div", { className: "report", tabIndex: 0 }, table(chart.header, cells()))), { once: true });
  return () => (sizes.disconnect(), dark.removeEventListener("change", draw), drawn.dispose());
});
