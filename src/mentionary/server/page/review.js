// The review queue. It shows only what the server has confirmed.
import { counted, download, element, isShortcut, number, reveal } from "../view/dom.js";
import { $, attempt, call, complain } from "./common.js";
import { decide, refresh, state, undo, undoable } from "./decisions.js";
import { pick } from "./picker.js";

const QUESTIONS_AT_ONCE = 100;
const DECISIONS_AT_ONCE = 20;
const retyped = new Map();
let position = 0;
let decisionsShown = DECISIONS_AT_ONCE;
let answering = null; // the name that this tab is deciding
let isPickerDue = false;
let pending = Promise.resolve();
let run = 0; // keys that were typed ahead count only while this stays the same

const current = () => state.queue?.questions[position];
const typeOf = (question) => retyped.get(question.name) ?? question.type;
const proposed = (question) => (typeOf(question) === question.type ? question.entries[0] : undefined);

// Keys may come faster than answers, so each waits for the one before. After a failure, those
// that are waiting were meant for other questions.
function inTurn(work) {
  const typedIn = run;
  pending = pending.then(async () => {
    if (typedIn !== run) return;
    complain();
    try {
      await work();
    } catch (error) {
      dropKeys();
      complain(error);
    }
    draw();
  });
}

function dropKeys() {
  run++;
  isPickerDue = false;
}

async function answer(fields, question = current()) {
  answering = question.name;
  await decide({ name: question.name, type: typeOf(question), ...fields }).finally(() => (answering = null));
  if (!state.queue.questions[position + 1] && state.queue.waiting > position + 1) await fetchMore();
}

async function takeBack(decision) {
  if (!decision) return;
  await undo(decision);
  const at = state.queue.questions.findIndex((question) => question.name === decision.name);
  if (at >= 0) position = at;
}

function fetchMore() {
  state.view.most = state.queue.questions.length + QUESTIONS_AT_ONCE;
  return refresh();
}

const KEYS = {
  y: (question) => answer(proposed(question) ? { action: "synonym", entry_id: proposed(question).id } : { action: "new" }),
  n: () => answer({ action: "new" }),
  e: ({ entries: [entry] }) => entry && answer({ action: "no_entry", entry_id: entry.id }),
  r: () => answer({ action: "no_name" }),
  s: async (question) => {
    const chosen = await pick(question.name, "", question.entries);
    if (chosen) await answer(chosen, question);
  },
  t: (question) => {
    const { types } = state.queue;
    retyped.set(question.name, types[(types.indexOf(typeOf(question)) + 1) % types.length]);
  },
  u: () => takeBack(undoable()),
  j: async () => {
    if (position + 1 === state.queue.questions.length && state.queue.waiting > position + 1) await fetchMore();
    position++;
  },
  k: () => position--,
};
const ARROWS = { ArrowDown: "j", ArrowUp: "k" };

function press(key) {
  if (isPickerDue) return; // these letters are meant for its search, and must not decide
  isPickerDue = key === "s";
  inTurn(() => {
    if (key === "s") isPickerDue = false;
    if (current() || key === "u") return KEYS[key](current());
  });
}

// Stay on the question while it is open, wherever it now stands.
let before = [];
state.listeners.push(() => {
  const { questions } = state.queue;
  const places = new Map(questions.map((question, index) => [question.name, index]));
  const name = before[position]?.name;
  if (name && !places.has(name) && name !== answering) dropKeys();
  const next = before.slice(position).find((question) => places.has(question.name));
  position = next ? places.get(next.name) : position;
  before = questions;
  draw();
});

export function draw() {
  if (!state.queue) return;
  const { questions, decisions, waiting, decided } = state.queue;
  position = Math.max(0, Math.min(position, questions.length - 1));
  state.view.at = questions[position + 1]?.name ?? current()?.name ?? "";
  Object.assign($("badge"), { textContent: number(waiting), hidden: !waiting });
  if ($("review-view").hidden) return;
  Object.assign($("progress"), { max: waiting + decided || 1, value: decided });
  $("tally").textContent = `${number(decided)} decided, ${number(waiting)} to go`;
  $("undo").disabled = !decided;
  $("decisions").replaceChildren(...decisions.slice(0, decisionsShown).map(decisionRow));
  $("older").hidden = decided <= decisionsShown;
  $("question").hidden = $("waiting").hidden = !waiting;
  Object.assign($("empty"), { textContent: whyEmpty(), hidden: waiting > 0 });
  $("questions").replaceChildren(...questions.map(questionRow));
  const left = waiting - questions.length;
  Object.assign($("more"), { textContent: `Show more of ${number(left)}`, hidden: !left });
  if (waiting) drawQuestion(current());
}

function drawQuestion(question) {
  const [opening, text, ending] = question.example;
  const entry = proposed(question);
  const relation = question.is_listed ? "Keep for" : "Synonym of";
  const look = question.is_listed ? "" : question.entries.length ? "guess" : "unlinked";
  $("why").textContent = `${typeOf(question)} · ${counted(question.count, "time")} · ${question.why}`;
  $("name").textContent = question.name;
  $("example").replaceChildren(opening, text && element("mark", `${question.colour} ${look}`, text), ending);
  $("accept").textContent = entry ? `${relation} ${entry.name}` : `Add as ${typeOf(question)}`;
  $("unlink").disabled = !question.entries.length;
  $("retype").hidden = state.queue.types.length < 2;
  reveal($("waiting"), $("questions").children[position], 0);
}

function questionRow(question, index) {
  const note = element("small", "", `${typeOf(question)} · ${question.why}`);
  const onclick = () => inTurn(() => (position = Math.max(0, state.queue.questions.findIndex(({ name }) => name === question.name))));
  const properties = { className: question.colour, ariaCurrent: index === position, onclick };
  return element("li", properties, element("b", "", question.name), note, element("span", "", number(question.count)));
}

function decisionRow(decision) {
  const onclick = () => inTurn(() => takeBack(decision));
  const button = element("button", { className: "quiet", ariaLabel: `Undo ${decision.name}`, onclick }, "Undo");
  return element("li", "", element("p", "", decision.name, element("small", "", decision.outcome)), button);
}

function whyEmpty() {
  if (state.queue.decided) return "Nothing is waiting. Export the list for the next training.";
  return "Nothing is waiting. Correct a mention under Tag, or start the server with text to review: mentionary serve --model DIR TEXT…";
}

$("export").addEventListener("click", () => attempt(async () => download("reviewed.tsv", await (await call("lexicon.tsv")).blob())));
$("more").addEventListener("click", () => attempt(fetchMore));
$("older").addEventListener("click", () => inTurn(() => (decisionsShown += 10 * DECISIONS_AT_ONCE)));
for (const button of document.querySelectorAll("[data-key]")) {
  button.addEventListener("click", () => press(button.dataset.key));
}
document.addEventListener("keydown", (event) => {
  const key = ARROWS[event.key] ?? event.key.toLowerCase();
  if ($("review-view").hidden || !isShortcut(event) || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(key)) press(key); // a held key must not decide
});
