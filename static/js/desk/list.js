// The list of an answer's phrases: show, reorder and remove.
import { element } from "../html.js";

export function drawList(list, answer) {
  const focused = list.contains(document.activeElement) && document.activeElement;
  const before = focused && { ...focused.parentElement.entry, button: focused.className };
  list.replaceChildren(...answer.labels.map((label, place) => row(answer, label, place)));
  list.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  if (!before) return;
  // The focus follows a phrase that has moved, and passes on from one that is gone.
  const place = answer.labels.indexOf(before.label);
  const item = list.children[place < 0 ? Math.min(before.place, answer.labels.length - 1) : place];
  (item?.querySelector(`.${before.button}`) ?? document.getElementById("text")).focus();
}

let dragged = null;

function row(answer, label, place) {
  const { text } = answer;
  const found = answer.occurrences(label);
  const show = (ranges) => text.paint("shown", ranges);
  let visits = 0;
  const visit = () => found.length && text.node(found[visits++ % found.length][0]).scrollIntoView({ block: "center" });
  const count = answer.pattern(label) ? (found.length ? `${found.length}×` : "not in the text") : "";
  // Only the phrase is a tab stop: Alt+arrows and Delete do the rest.
  const tool = (className, sign, name, onclick) =>
    element("button", { className, onclick, tabIndex: -1, ariaLabel: `${name} ${label.text}`, title: name }, sign);
  const phrase = element(
    "button",
    { className: "show", onclick: visit, onfocus: () => show(found), onblur: () => show([]) },
    element("span", {}, label.text), " ", element("small", {}, count),
  );
  const item = element(
    "li",
    { className: label === answer.current ? "current" : "", draggable: true, entry: { label, place } },
    phrase,
    tool("up", "↑", "Move up", () => answer.move(label, place - 1)),
    tool("down", "↓", "Move down", () => answer.move(label, place + 1)),
    tool("remove", "×", "Remove", () => answer.remove(label)),
  );
  return Object.assign(item, {
    onpointerenter: (event) => event.pointerType === "mouse" && show(found),
    onpointerleave: () => show([]),
    onkeydown: (event) => void (["Delete", "Backspace"].includes(event.key) && answer.remove(label)),
    ondragstart: () => void (dragged = label),
    ondragover: (event) => event.preventDefault(),
    ondrop: () => answer.move(dragged, place),
  });
}
