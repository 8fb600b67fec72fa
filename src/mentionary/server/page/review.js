// The review queue. An answer belongs to the name that is on show when it is given. That name
// changes at once, while the answer is saved, and never because of what another tab does.
import { clamp, counted, element, isShortcut, number, reveal } from "../view/dom.js";
import { $, ask, attempt, complain, save, showText } from "./common.js";
import {
  change,
  events,
  forget,
  inWords,
  refresh,
  remember,
  state,
  steps,
  undo,
} from "./decisions.js";
import { pick } from "./picker.js";

const QUESTIONS_AT_ONCE = 100;
const QUESTIONS_AHEAD = 10; // with fewer left, more are fetched
const DECISIONS_AT_ONCE = 20;
const retyped = new Map(); // by name, the type that the user has given a question
// By name, each question with an answer or an undo on its way: the latest `request`, and whether
// the question `isOpen` after it.
const underWay = new Map();
let current = null; // the question on show
let position = 0; // where it stands among the open questions, or last stood
let decisionsShown = DECISIONS_AT_ONCE;
let sending = Promise.resolve();
let failures = 0;

const typeOf = (question) => retyped.get(question.name) ?? question.type;
// The entry that Y accepts. With another type there is none, and Y makes a new entry.
const proposed = (question) =>
  typeOf(question) === question.type ? question.entries[0] : undefined;
const placeOf = (question, questions) => questions.findIndex(({ name }) => name === question?.name);

// The questions that will be waiting once all requests have arrived.
function openQuestions() {
  const untouched = state.queue.questions.filter(({ name }) => !underWay.has(name));
  const reopened = [...underWay.values()]
    .filter(({ isOpen }) => isOpen)
    .map(({ question }) => question);
  return [...untouched, ...reopened].sort((a, b) => a.rank - b.rank);
}

// Send a request after those before it. After a failure, those that wait are dropped, so that the
// user can go on from the `question` that failed.
function send(request, question, { isOpen }) {
  const failuresBefore = failures;
  const sent = sending.then(() => {
    const isDropped = failures !== failuresBefore;
    return isDropped ? Promise.reject() : request();
  });
  const failed = (error) => {
    if (!error) return; // it was dropped
    failures += 1;
    complain(error);
    if (placeOf(question, state.queue.questions) >= 0) current = question;
  };
  sending = sent.catch(failed).then(() => {
    const isLatestForQuestion = underWay.get(question?.name)?.request === request;
    if (isLatestForQuestion) underWay.delete(question.name);
    draw();
  });
  if (question) underWay.set(question.name, { question, request, isOpen });
  return sent;
}

function answer(fields, question = current) {
  const body = { name: question.name, type: typeOf(question), ...fields };
  const made = send(() => change("page/decide", body), question, { isOpen: false });
  remember({ words: `“${question.name}”`, question, made });
  goTo(position);
}

function goTo(place) {
  const questions = openQuestions();
  current = questions[clamp(place, 0, questions.length - 1)] ?? null;
  const hasAll = state.queue.questions.length === state.queue.waiting;
  if (!hasAll && place + QUESTIONS_AHEAD > questions.length) fetchMore().catch(complain);
}

function fetchMore() {
  state.view.most = state.queue.questions.length + QUESTIONS_AT_ONCE;
  return refresh();
}

// This tab's last step is undone at once. Any other change is named first.
async function undoLast() {
  const step = steps.at(-1);
  if (step) {
    forget(step);
    current = step.question ?? current;
    const request = async () => undo(await step.made);
    return send(request, step.question, { isOpen: true }).catch(() => {}); // `send` shows the error
  }
  const [last] = state.queue.decisions;
  if (!last) return;
  $("confirm-title").textContent = `Undo ${inWords(last)}?`;
  if (await ask($("confirm"))) await takeBack(last);
}

async function takeBack(decision) {
  await undo([decision]);
  for (const step of steps.filter(({ words }) => words === inWords(decision))) forget(step);
  current = openQuestions().find(({ name }) => name === decision.name) ?? current;
  draw();
}

function accept(question) {
  const entry = proposed(question);
  if (entry) answer({ action: "synonym", entry_ids: [entry.id] });
  else answer({ action: "new" });
}

function unlink(question) {
  const [entry] = question.entries;
  if (entry) answer({ action: "no_entry", entry_ids: [entry.id] });
}

function searchForEntry(question) {
  const chosen = (entry) => {
    answer({ action: "synonym", entry_ids: [entry.id] }, question);
    draw();
  };
  $("picker-title").textContent = `What is “${question.name}”?`;
  pick(question.entries, chosen, { isEditor: false });
}

function giveNextType(question) {
  const { types } = state.queue;
  const next = (types.indexOf(typeOf(question)) + 1) % types.length;
  retyped.set(question.name, types[next]);
}

// If another tab has decided the question on show, the next one has moved up to its position.
function goToNext() {
  const isStillOpen = placeOf(current, openQuestions()) >= 0;
  goTo(isStillOpen ? position + 1 : position);
}

const KEYS = {
  y: accept,
  n: () => answer({ action: "new" }),
  e: unlink,
  r: () => answer({ action: "no_name" }),
  s: searchForEntry,
  t: giveNextType,
  u: undoLast,
  j: goToNext,
  k: () => goTo(position - 1),
};
const ARROWS = { ArrowDown: "j", ArrowUp: "k" };

function press(key) {
  if (!state.queue || (!current && key !== "u")) return;
  attempt(() => KEYS[key](current));
  draw();
}

// On coming to this view, a question that was decided meanwhile need not be kept on show.
export function enter() {
  if (state.queue && placeOf(current, openQuestions()) < 0) current = null;
  draw();
}

function draw() {
  if (!state.queue) return;
  const { decisions, waiting } = state.queue;
  showText($("badge"), waiting ? number(waiting) : "");
  if ($("review-view").hidden) return;
  const questions = openQuestions();
  current ??= questions[Math.min(position, questions.length - 1)] ?? null;
  const place = placeOf(current, questions);
  if (place >= 0) position = place;
  state.view.at = questions[position + 1]?.name ?? current?.name ?? "";

  drawDecisions(decisions, waiting);
  $("question").hidden = !current;
  showText($("empty"), current ? "" : whyEmpty());
  if (current) drawQuestion(current, place < 0 && !underWay.has(current.name));
  drawWaiting(questions, place);
}

function drawDecisions(decisions, waiting) {
  $("progress").max = Math.max(waiting + decisions.length, 1);
  $("progress").value = decisions.length;
  $("tally").textContent = `${number(decisions.length)} decided, ${number(waiting)} to go`;
  const toUndo = steps.at(-1)?.words ?? (decisions[0] && inWords(decisions[0]));
  $("undo").disabled = !toUndo;
  $("to-undo").textContent = toUndo ?? "";
  $("decisions").replaceChildren(...decisions.slice(0, decisionsShown).map(decisionRow));
  $("older").hidden = decisions.length <= decisionsShown;
}

// List the open questions. `place` is the index of the one on show, or -1.
function drawWaiting(questions, place) {
  $("waiting").hidden = !questions.length;
  $("questions").replaceChildren(
    ...questions.map((question, index) => questionRow(question, index === place)),
  );
  const unfetched = state.queue.waiting - state.queue.questions.length;
  showText($("more"), unfetched ? `Show more of ${number(unfetched)}` : "");
  if (place >= 0) reveal($("waiting"), $("questions").children[place], 0);
}

// `isGone` says that another tab has decided the question.
function drawQuestion(question, isGone) {
  const [opening, text, ending] = question.example;
  const entry = proposed(question);
  const relation = question.is_listed ? "Keep for" : "Synonym of";
  const mark = text && element("mark", `${question.colour} ${markClass(question)}`, text);
  const why = `${typeOf(question)} · ${counted(question.count, "time")} · ${question.why}`;
  $("why").textContent = isGone ? "This was decided in another tab. Any answer moves on." : why;
  $("question").classList.toggle("gone", isGone);
  $("name").textContent = question.name;
  $("example").replaceChildren(opening, mark, ending);
  $("accept").textContent = entry ? `${relation} ${entry.name}` : `Add as ${typeOf(question)}`;
  $("unlink").disabled = !question.entries.length;
  $("retype").hidden = state.queue.types.length < 2;
}

function markClass(question) {
  if (question.is_listed) return "";
  return question.entries.length ? "guess" : "unlinked";
}

function questionRow(question, isCurrent) {
  const note = element("small", "", `${typeOf(question)} · ${question.why}`);
  const onclick = () => {
    goTo(placeOf(question, openQuestions()));
    draw();
  };
  const properties = { className: question.colour, ariaCurrent: isCurrent, onclick };
  return element(
    "li",
    properties,
    element("b", "", question.name),
    note,
    element("span", "", number(question.count)),
  );
}

function decisionRow(decision) {
  const onclick = () => attempt(() => takeBack(decision));
  const button = element(
    "button",
    { className: "quiet", ariaLabel: `Undo ${decision.name}`, onclick },
    "Undo",
  );
  return element(
    "li",
    "",
    element("p", "", decision.name, element("small", "", decision.outcome)),
    button,
  );
}

function whyEmpty() {
  if (state.queue.decisions.length) return "Nothing is waiting. Check some sentences, or train.";
  return "Nothing is waiting. New names and guessed links come here once you tag some text with a model.";
}

events.addEventListener("queue", draw);
$("export").addEventListener("click", () => save("reviewed.csv", "page/list.csv"));
$("more").addEventListener("click", () => attempt(fetchMore));
$("older").addEventListener("click", () => {
  decisionsShown += 10 * DECISIONS_AT_ONCE;
  draw();
});
for (const button of $("review-view").querySelectorAll("[data-key]")) {
  button.addEventListener("click", () => press(button.dataset.key));
}
document.addEventListener("keydown", (event) => {
  const key = ARROWS[event.key] ?? event.key.toLowerCase();
  if ($("review-view").hidden || !isShortcut(event) || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  const onlyMoves = key === "j" || key === "k";
  if (!event.repeat || onlyMoves) press(key); // a held key must not decide
});
