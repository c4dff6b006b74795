// Builds elements from nodes and strings, so that users' text is never parsed as markup.
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function table(headings, rows) {
  const row = (name, cells) => element("tr", {}, ...cells.map((cell) => element(name, {}, cell)));
  return element("table", {}, element("thead", {}, row("th", headings)), element("tbody", {}, ...rows.map((cells) => row("td", cells))));
}

// Sets up each match once, now and when htmx brings one. `start` may return what to do once it is gone.
export function onEach(selector, start) {
  const started = new Map();
  const look = () => {
    for (const [root, stop] of started) if (!root.isConnected) started.delete(root), stop?.();
    for (const root of document.querySelectorAll(selector)) if (!started.has(root)) started.set(root, start(root));
  };
  document.addEventListener("htmx:after:settle", look);
  look();
}

export function save(blob, download) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
