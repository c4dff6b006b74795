// One phrase is selected at a time: in the text, in every list and in every graph.
// Pointing at a phrase in a list shows its places in the text for the moment.
export const selection = Object.assign(new EventTarget(), { mark: null, words: [] });

const all = (selector) => [...document.querySelectorAll(selector)];

export function select(mark, source = null) {
  const words = document.querySelector(`[data-mark="${mark}"][data-words]`)?.dataset.words.split(" ") ?? [];
  Object.assign(selection, { mark, words, source });
  show();
  // Only the text's own box scrolls, or a click in a graph would take the graph out of sight.
  const [first] = pointAt(mark);
  const box = first?.closest(".text");
  if (box && source !== box) box.scrollTop += first.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 3;
  selection.dispatchEvent(new Event("change"));
}

export function show() {
  for (const button of all("button[data-mark]")) button.ariaPressed = button.dataset.mark === selection.mark;
  pointAt(selection.mark);
}

function pointAt(mark) {
  for (const own of all("mark.pointed")) own.classList.remove("pointed");
  const marks = mark ? all(`mark[data-marks~="${mark}"]`) : [];
  for (const own of marks) own.classList.add("pointed");
  return marks;
}

for (const name of ["mouseover", "focusin"]) {
  document.addEventListener(name, ({ target }) => pointAt(target.closest("button[data-mark]")?.dataset.mark ?? selection.mark));
}
document.addEventListener("htmx:after:settle", show);
document.addEventListener("click", ({ target }) => {
  const { mark, marks } = target.closest("button[data-mark], mark[data-marks]")?.dataset ?? {};
  const chosen = mark ?? marks?.split(" ")[0];
  if (chosen) select(chosen === selection.mark ? null : chosen, target.closest(".text"));
});

// A document's page says where the selected phrase's scores come from.
function explain() {
  const panel = document.getElementById("why");
  const url = new URL(location);
  url.searchParams.delete("find");
  url.searchParams.set("why", selection.mark ?? "");
  if (panel) htmx.ajax("GET", url.href, { source: panel, target: panel });
}
selection.addEventListener("change", explain);
document.addEventListener("htmx:after:settle", ({ target }) => target.id === "main" && selection.mark && explain());

// A link into another part of a long document names the phrase that it leads to.
const linked = new URLSearchParams(location.search).get("mark");
if (/^\w+$/.test(linked ?? "")) addEventListener("load", () => select(linked));
