// The review queue. It shows only what the server has confirmed.
import { $, attempt, call, counted, element, json } from "./common.js";
import { pickEntry } from "./picker.js";

let queue = { questions: [], decisions: [], types: [] };
let position = 0;
let hasChanged = false;
let isPickerDue = false;
let pending = Promise.resolve();
const retyped = new Map();

const current = () => queue.questions[position];
const typeOf = (question) => retyped.get(question.name) ?? question.type;
const marked = (question, text) =>
  element("mark", `${question.colour} ${question.is_listed ? "" : "unlinked"}`, text);

// Keys may come faster than answers, so each waits for the one before.
const inTurn = (work) => (pending = pending.then(() => attempt(work)).then(draw));

// Resolves to whether anything was decided since the last call.
export async function refresh() {
  await inTurn(async () => (queue = await json("page/queue")));
  const answer = hasChanged;
  hasChanged = false;
  return answer;
}

async function decide(action, entry) {
  const question = current();
  const ruling = { name: question.name, action, entry_id: entry?.id };
  queue = await json("page/decide", { ...ruling, type: action === "new" ? typeOf(question) : "" });
  hasChanged = true;
}

async function undo() {
  if (!queue.decisions.length) return;
  const { name } = queue.decisions[0];
  queue = await json("page/undo", { name });
  position = queue.questions.findIndex((question) => question.name === name);
  hasChanged = true;
}

async function pickSynonym() {
  const entry = await pickEntry(current());
  if (entry) await decide("synonym", entry);
}

function retype() {
  const next = (queue.types.indexOf(typeOf(current())) + 1) % queue.types.length;
  retyped.set(current().name, queue.types[next]);
}

const KEYS = {
  y: () => decide(current().entries.length ? "synonym" : "new", current().entries[0]),
  n: () => decide("new"),
  s: pickSynonym,
  r: () => decide("reject"),
  t: retype,
  u: undo,
  j: () => position++,
  k: () => position--,
};
const ARROWS = { ArrowDown: "j", ArrowUp: "k" };

function press(key) {
  if (isPickerDue) return; // these letters are meant for its search, and must not decide
  isPickerDue = key === "s";
  inTurn(() => {
    if (key === "s") isPickerDue = false;
    if (current() || key === "u") return KEYS[key]();
  });
}

function draw() {
  const { questions, decisions, waiting, decided } = queue;
  if (waiting === undefined) return;
  position = Math.max(0, Math.min(position, questions.length - 1));
  Object.assign($("badge"), { textContent: waiting.toLocaleString("en"), hidden: !waiting });
  Object.assign($("progress"), { max: waiting + decided || 1, value: decided });
  $("tally").textContent = `${decided.toLocaleString("en")} decided, ${$("badge").textContent} to go`;
  if (queue.is_dialogue) $("text").placeholder = "Paste turns (Ines: I sent it.), or drop a file.";
  $("undo").disabled = !decided;
  $("decisions").replaceChildren(
    ...decisions.map((own) => element("li", "", own.name, element("small", "", own.outcome))),
  );
  $("question").hidden = $("questions").hidden = !waiting;
  Object.assign($("empty"), { textContent: whyEmpty(), hidden: waiting > 0 });
  $("questions").replaceChildren(...questions.map(row));
  if (waiting) drawQuestion(current());
}

function drawQuestion(question) {
  const [before, text, after] = question.example;
  const [entry] = question.entries;
  const relation = question.is_listed ? "Keep for" : "Synonym of";
  $("why").textContent = `${typeOf(question)} · ${counted(question.count, "time")} · ${question.why}`;
  $("name").textContent = question.name;
  $("example").replaceChildren(before, text && marked(question, text), after);
  $("accept").textContent = entry ? `${relation} ${entry.name}` : `Add as ${typeOf(question)}`;
  $("new").hidden = !entry;
  $("retype").hidden = queue.types.length < 2;
  $("questions").children[position].scrollIntoView({ block: "nearest" });
}

function row(question, index) {
  const note = element("small", "", `${typeOf(question)} · ${question.why}`);
  const count = element("span", "", question.count.toLocaleString("en"));
  const made = element("li", question.colour, element("b", "", question.name), note, count);
  const onclick = () => inTurn(() => (position = index));
  return Object.assign(made, { ariaCurrent: index === position, onclick });
}

function whyEmpty() {
  if (queue.is_dialogue) return "The review is for prose. To correct a cast, edit its file.";
  if (queue.decided) return "Nothing is left. Export the list for the next training.";
  return "Nothing to review. Start the server with some text: mentionary serve --model DIR TEXT…";
}

async function exportList() {
  const href = URL.createObjectURL(await (await call("lexicon.tsv")).blob());
  Object.assign(element("a", ""), { href, download: "reviewed.tsv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

$("export").addEventListener("click", () => inTurn(exportList));
for (const button of document.querySelectorAll("[data-key]")) {
  button.addEventListener("click", () => press(button.dataset.key));
}
document.addEventListener("keydown", (event) => {
  const key = ARROWS[event.key] ?? event.key.toLowerCase();
  const isElsewhere = $("review-view").hidden || document.querySelector("dialog[open]");
  if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey || !KEYS[key]) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(key)) press(key); // a held key must not decide
});
