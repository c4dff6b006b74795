// The labelling page: one document after another, with no page load between them.
import { Answer } from "./desk/answer.js";
import { seconds, startClock } from "./desk/clock.js";
import { drawList } from "./desk/list.js";
import { Outbox } from "./desk/outbox.js";
import { drawPool } from "./desk/pool.js";
import { Selecting } from "./desk/selecting.js";
import { Text } from "./desk/text.js";
import { element } from "./html.js";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
let assignment, text, answer, outbox, guidelines, opened;

const judging = Boolean(data.assignment.pool);
const selecting = judging ? null : new Selecting($("text"), {
  mark: (range) => add(text.label(range)),
  extend,
  remove: (range) => answer.at(range) && answer.remove(answer.at(range)),
  moved: (range) => ($("spoken").textContent = text.label(range).text),
});

function open(given) {
  assignment = given;
  text = new Text($("text"), given.text, given.pieces);
  outbox = new Outbox(given, { state, reply });
  const { unsent } = outbox;
  answer = new Answer(text, (unsent ?? given).keyphrases, given.patterns, changed);
  selecting?.open(text);
  startClock(Math.max(given.seconds, unsent?.seconds ?? 0));
  $("progress").textContent = given.progress;
  $("typed").value = "";
  $("text").focus();
  tell("problem", given.problem);
  tell("note", given.submitted && "You have submitted this answer. A change counts once you submit again.");
  draw();
  if (unsent) send(unsent.action, unsent.reason);
}

function draw() {
  const [fewest, most] = assignment.limits;
  text.paint("shown", []);
  text.paint("lit", answer.labels.flatMap((label) => answer.occurrences(label)), "nested");
  judging ? drawPool($("pool"), assignment.pool, answer) : drawList($("phrases"), answer);
  const offered = assignment.suggestions.map((span) => ({ text: text.slice(...span), spans: [span], suggested: true }));
  const offer = (label) => element("button", { onclick: () => (add(label), $("text").focus()) }, `+ ${label.text}`);
  $("suggestions").replaceChildren(...offered.filter((label) => !answer.same(label)).map(offer));
  $("count").textContent = `${answer.labels.length} of ${judging ? assignment.pool.length : `${fewest}–${most}`}`;
  $("undo").disabled = !answer.canUndo;
  $("redo").disabled = !answer.canRedo;
  $("earlier").disabled = $("later").disabled = !answer.current?.spans?.length;
  $("none").disabled = answer.labels.length > 0;
  $("skip").disabled = assignment.submitted;
}

function tell(id, message) {
  Object.assign($(id), { textContent: message || "", hidden: !message });
}

function state(message, failing = false) {
  $("saved").textContent = message;
  $("saved").classList.toggle("failing", failing);
}

function add(label, replacing) {
  const most = assignment.limits[1];
  if (Array.from(label.text).length > data.longest) return tell("problem", "That is too long for a phrase.");
  if (answer.labels.length >= most && !replacing && !answer.same(label)) {
    return tell("problem", `An answer has at most ${most} phrases. Remove one first.`);
  }
  const added = answer.add(label, replacing);
  $("spoken").textContent = `${label.text}: ${added ? "added" : "in the list already"}`;
  if (!added) draw();
  return true;
}

function extend([first, last]) {
  const current = answer.current?.spans?.length ? answer.current : null;
  const [start, end] = current ? text.range(current.spans[0]) : [first, last];
  add(text.label([Math.min(start, first), Math.max(end, last)]), current);
}

function grow(step) {
  const place = text.wordAfter(text.range(answer.current.spans[0])[step > 0 ? 1 : 0], step);
  if (place !== undefined) extend(text.word(place));
}

function addTyped() {
  const typed = $("typed").value.toWellFormed().replace(/[\s\0]+/g, " ").trim();
  if (typed && !add({ text: typed })) return false;
  $("typed").value = "";
  return true;
}

function changed() {
  tell("problem", "");
  draw();
  send("save");
}

function send(action, reason = "") {
  outbox.send({ action, reason, keyphrases: answer.labels, guidelines: guidelines.version, seconds: seconds() });
}

// The next document comes so fast that the second half of a double click would land on it.
const isEcho = (event) => event.repeat || event.detail > 1 || (performance.now() - opened < 400 && !answer.canUndo);

function submit(event) {
  if (!addTyped() || isEcho(event)) return;
  if (answer.labels.length) send("submit");
  else tell("problem", `Choose a phrase first, or press “${$("none").textContent}”.`);
}

async function reply(body, change) {
  if (body.theirs) return settle(body.theirs);
  tell("problem", body.problem);
  if (body.saved) {
    if (answer.learn(body.saved, change.keyphrases)) tell("problem", "That is in the list already, or is no phrase.");
    if (Object.keys(body.saved.patterns).length || answer.labels !== change.keyphrases) draw();
  }
  if (body.solution) await showSolution(body.solution);
  if (body.next) {
    history.pushState(null, "", body.next.url);
    open(body.next);
    opened = performance.now();
  } else if ("next" in body) location.assign(data.onward);
  if (body.guidelines) {
    showGuidelines(body.guidelines);
    $("guide").open = true;
    tell("note", "The guidelines have changed. Please read them again.");
  }
}

async function settle(theirs) {
  const listed = (labels) => labels.map((label) => label.text).join(" · ") || "no phrases";
  answer.learn(theirs);
  $("theirs").textContent = listed(theirs.keyphrases);
  $("mine").textContent = listed(answer.labels);
  const choice = await ask($("conflict"));
  const both = [...theirs.keyphrases, ...answer.labels.filter((label) => !answer.same(label, theirs.keyphrases))];
  outbox.revision = theirs.revision;
  answer.set({ theirs: theirs.keyphrases, mine: answer.labels }[choice] ?? both);
}

function showSolution({ credit, expected }) {
  const dialog = $("solution");
  dialog.querySelector("h2").textContent = `You earned ${Math.round(100 * credit)}%`;
  const line = ({ text, found }) => element("li", { className: found ? "hit" : "" }, found ? `${text} ✓` : text);
  dialog.querySelector("ul").replaceChildren(...expected.map(line));
  return ask(dialog);
}

function showGuidelines(given) {
  guidelines = given;
  $("guidelines").innerHTML = given.html; // the server has sanitised it
}

function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

$("submit").onclick = submit;
$("none").onclick = (event) => isEcho(event) || send("submit");
$("skip").onclick = async () => (await ask($("skipping"))) && send("skip", $("reason").value);
$("undo").onclick = () => answer.undo();
$("redo").onclick = () => answer.redo();
$("earlier").onclick = () => grow(-1);
$("later").onclick = () => grow(1);
$("typing").onsubmit = (event) => (event.preventDefault(), addTyped());

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  const command = event.ctrlKey || event.metaKey;
  const key = event.key?.toLowerCase();
  const typing = event.target === $("typed");
  if (command && key === "enter") submit(event);
  else if (key === "escape") $("text").focus();
  else if (typing && $("typed").value) return;
  else if (command && key === "z") event.shiftKey ? answer.redo() : answer.undo();
  else if (command && key === "y") answer.redo();
  else if (key === "/" && !typing) $("typed").focus();
  else if (event.altKey && ["arrowup", "arrowdown"].includes(key)) {
    const label = event.target.closest("li")?.entry?.label ?? answer.current;
    answer.move(label, answer.labels.indexOf(label) + (key === "arrowup" ? -1 : 1));
  } else return;
  event.preventDefault();
});
addEventListener("online", () => outbox.flush());
addEventListener("popstate", () => location.pathname !== assignment.url && location.reload());
addEventListener("beforeunload", (event) => outbox.failing && event.preventDefault());

$("guide").open = matchMedia("(min-width: 60rem)").matches;
showGuidelines(data.guidelines);
state("Saved");
open(data.assignment);
