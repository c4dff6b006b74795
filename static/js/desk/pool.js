// In a judging campaign, the phrases to tick.
import { element } from "../html.js";

export function drawPool(list, pool, answer) {
  if (list.answer !== answer) list.replaceChildren(...pool.map((text) => row({ text }, answer)));
  list.answer = answer;
  const ticked = new Set(answer.labels.map((label) => label.text));
  for (const box of list.querySelectorAll("input")) box.checked = ticked.has(box.value);
}

function row(label, answer) {
  const show = (ranges) => answer.text.paint("shown", ranges);
  const point = () => show(answer.occurrences(label));
  const others = () => answer.labels.filter((other) => other.text !== label.text);
  const onchange = ({ target }) => answer.set(target.checked ? [...others(), label] : others());
  const box = element("input", { type: "checkbox", value: label.text, onchange, onfocus: point, onblur: () => show([]) });
  return element("label", { onpointerenter: point, onpointerleave: () => show([]) }, box, label.text);
}
