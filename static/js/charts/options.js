// ECharts options for each kind of chart. Series differ in symbol and dash too, so they survive print.
export const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a7f00", "#777"];
const SYMBOLS = ["circle", "rect", "triangle", "diamond", "emptyCircle", "emptyRect", "emptyTriangle"];
const DASHES = ["solid", "dashed", "dotted"];

export function option(chart, theme, width) {
  const text = { color: theme.ink };
  const axis = (name, more = {}) => ({
    type: "value", name, nameLocation: "middle", nameGap: 30, nameTextStyle: text,
    axisLine: { lineStyle: text, onZero: false }, splitLine: { lineStyle: { color: theme.line } },
    ...more, axisLabel: { ...text, hideOverlap: true, ...more.axisLabel },
  });
  const own = KINDS[chart.kind](chart, { axis, theme, width });
  // The legend wraps, and the plot must leave room for all its lines.
  const names = own.series.length > 1 && own.series[1].name ? own.series.map((series) => series.name) : [];
  let [lines, x] = [names.length ? 1 : 0, 0];
  for (const size of names.map((name) => 42 + 6.6 * name.length)) [lines, x] = x && x + size > width - 16 ? [lines + 1, size] : [lines, x + size];
  return {
    animation: false,
    color: COLOURS,
    backgroundColor: theme.surface,
    textStyle: { ...text, fontFamily: "system-ui, sans-serif" },
    legend: { show: lines > 0, top: 0, left: 0, textStyle: text, itemGap: 8 },
    grid: { top: 16 + 22 * lines, left: 16, right: 20, bottom: 16, outerBoundsMode: "same", outerBoundsContain: "all" },
    tooltip: { trigger: "item", confine: true },
    ...own,
  };
}

function seriesOf({ header, rows }, type) {
  return header.slice(1).map((name, n) => ({
    name, type, data: rows.map((row) => [row[0], row[n + 1]]),
    showAllSymbol: true, symbol: SYMBOLS[n % SYMBOLS.length], symbolSize: rows.length > 30 ? 3 : 7,
    lineStyle: { type: DASHES[Math.floor(n / 3) % DASHES.length] },
  }));
}

function lines(chart, { axis }, y = { scale: true }) {
  const numeric = chart.rows.every((row) => typeof row[0] === "number");
  const whole = chart.rows.every((row) => Number.isInteger(row[0]));
  const x = numeric ? { min: "dataMin", max: "dataMax", minInterval: whole ? 1 : 0 } : { type: "category" };
  return { xAxis: axis(chart.header[0], x), yAxis: axis(chart.axis, y), series: seriesOf(chart, "line"), tooltip: { trigger: "axis", confine: true } };
}

const KINDS = {
  lines,
  ranks: (chart, tools) => lines(chart, tools, { inverse: true, min: 1, max: chart.header.length - 1, interval: 1 }),
  bars: (chart, { axis }) => ({
    xAxis: axis(chart.header[0], { type: "category" }), yAxis: axis(chart.axis), series: seriesOf(chart, "bar"),
    tooltip: { trigger: "axis", confine: true },
  }),

  intervals({ rows, axis: name }, { axis, theme, width }) {
    const style = { color: theme.ink, width: 1.5 };
    const bar = ([, , low, high], n) => ({ type: "line", data: [[low, n], [high, n]], lineStyle: style, itemStyle: style, symbol: "rect", symbolSize: [1.5, 10], silent: true });
    return {
      xAxis: axis(name, { scale: true }),
      yAxis: axis("", { type: "category", inverse: true, data: rows.map((row) => row[0]), axisLabel: { width: 0.35 * width, overflow: "break", lineHeight: 14, interval: 0 } }),
      series: [{ type: "scatter", z: 3, symbolSize: 10, itemStyle: { opacity: 1 }, encode: { tooltip: 0 }, data: rows.map((row, n) => [row[1], n]) }, ...rows.map(bar)],
    };
  },

  scatter({ header, rows }, { axis, theme }) {
    const top = Math.max(...rows.flatMap((row) => row.slice(1))) || 1;
    return {
      xAxis: axis(header[1]), yAxis: axis(header[2]),
      series: [
        { type: "scatter", symbolSize: 7, itemStyle: { opacity: 0.4 }, dimensions: ["x", "y"], encode: { tooltip: [0, 1] }, data: rows.map(([name, x, y]) => ({ name, value: [x, y] })) },
        { type: "line", data: [[0, 0], [top, top]], symbol: "none", silent: true, lineStyle: { color: theme.ink, width: 1, type: "dashed" } },
      ],
    };
  },

  heat({ header, rows, axis: name }, { axis }) {
    const data = rows.flatMap(([, ...values], y) => values.map((value, x) => [x, y, value]));
    const [min, max] = [Math.min, Math.max].map((end) => end(...data.map((cell) => cell[2])));
    const cell = (value) => ({ value, label: { fontWeight: value[2] === max ? "bold" : "normal" } });
    return {
      xAxis: axis(name, { type: "category", data: header.slice(1) }),
      yAxis: axis(header[0], { type: "category", inverse: true, data: rows.map((row) => row[0]) }),
      visualMap: { show: false, min, max, inRange: { color: ["#f4f8fd", "#6aa7e8"] } },
      series: [{ type: "heatmap", data: data.map(cell), label: { show: true, color: "#000" } }],
    };
  },
};
