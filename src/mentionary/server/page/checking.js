// The view that offers one sentence at a time. A key confirms only the sentence that is on show.
import { counted, isShortcut } from "../view/dom.js";
import { $, attempt, complain, post, save, showText } from "./common.js";
import { makeCorrectable } from "./correcting.js";
import { events, forget, remember, steps, undo } from "./decisions.js";
import { shownId } from "./tagging.js";

const PURPOSES = {
  check: "To train on.",
  sample: "From the random sample, which measures the model and is never trained on.",
};
let id = null; // of the results that the sentence is from
let sentence = null;
let skipped = [];
let latestRequest = null; // the request whose answer is to be shown
let isMoving = false; // whether the next sentence is on its way

const correct = makeCorrectable(
  $("sentence"),
  () => ({ id, articles: [...$("sentence").children], isOnlyHere: sentence.purpose === "sample" }),
  (step) => {
    step.id = id;
    step.at = sentence?.at;
    drawUndo();
  },
);

const lastStep = () => steps.findLast((step) => step.id === id);

// Ask the server for a sentence, and show it unless a later request was made meanwhile.
async function fetchOffer(path, fields) {
  const request = post(path, { id, skipped, ...fields });
  latestRequest = request;
  const offer = await request;
  if (request === latestRequest) draw(offer);
  return offer;
}

// Show the sentence again as it is now marked, or the first one if other results are on show.
export async function enter() {
  if ($("check-view").hidden || isMoving) return;
  if (id !== shownId()) {
    id = shownId();
    sentence = null;
    skipped = [];
    drawSentence(id ? "Choosing sentences…" : "Give the page some text under Tag first.");
  }
  if (id) await fetchOffer("page/sentence", { at: sentence?.at }).catch(complain);
}

async function confirm() {
  const { at, stamp } = sentence;
  const made = fetchOffer("page/confirm", { at, stamp }).then((offer) => [offer.made]);
  isMoving = true;
  try {
    await remember({ words: "the last sentence", id, at, made });
  } catch (error) {
    if (error.status) await fetchOffer("page/sentence", { at });
    throw error;
  } finally {
    isMoving = false;
  }
  drawUndo();
}

async function skip() {
  skipped.push(sentence.at);
  isMoving = true;
  try {
    await fetchOffer("page/sentence", {});
  } finally {
    isMoving = false;
  }
}

async function undoLast() {
  const step = lastStep();
  if (!step) return;
  forget(step);
  // An answer that is on its way would bring back the sentence that is being left.
  latestRequest = null;
  sentence = { ...sentence, at: step.at, stamp: null };
  await undo(await step.made);
}

function draw(offer) {
  const isSame = offer.sentence && offer.sentence.html === sentence?.html;
  sentence = offer.sentence;
  if (!isSame) drawSentence("No sentence is left to check.");
  const toTrainOn = counted(offer.to_train_on, "sentence");
  $("checked-tally").textContent = `${toTrainOn} to train on, and ${offer.in_sample} in the sample`;
  $("trust").textContent = offer.trust;
  $("export-labels").disabled = !offer.to_train_on;
  $("export-sample").disabled = !offer.in_sample;
  drawUndo();
}

// Draw the sentence, or if there is none the `reason`.
function drawSentence(reason) {
  const hadFocus = $("sentence").contains(document.activeElement);
  $("offer").hidden = !sentence;
  showText($("no-sentence"), sentence ? "" : reason);
  $("sentence").innerHTML = sentence?.html ?? ""; // the server's renderer has escaped it
  $("purpose").textContent = PURPOSES[sentence?.purpose] ?? "";
  for (const mark of $("sentence").querySelectorAll("mark")) {
    mark.tabIndex = 0;
    mark.role = "button";
  }
  if (hadFocus) $("check-view").focus({ preventScroll: true });
}

function drawUndo() {
  const step = lastStep();
  $("uncheck").disabled = !step;
  $("to-uncheck").textContent = step?.words ?? "";
}

const KEYS = { y: confirm, s: skip, u: undoLast };

function press(key) {
  if (!isMoving && (sentence || key === "u")) attempt(KEYS[key]);
}

events.addEventListener("change", enter);
events.addEventListener("shown", enter);
$("sentence").addEventListener("click", ({ target }) => {
  const mark = target.closest("mark");
  if (mark && getSelection().isCollapsed) correct(mark);
});
$("add-to-sentence").addEventListener("click", () => correct(null));
$("export-labels").addEventListener("click", () =>
  save("checked.jsonl", "page/sentences.jsonl?purpose=check"),
);
$("export-sample").addEventListener("click", () =>
  save("sample.jsonl", "page/sentences.jsonl?purpose=sample"),
);
for (const button of $("check-view").querySelectorAll("[data-key]")) {
  button.addEventListener("click", () => press(button.dataset.key));
}
document.addEventListener("keydown", (event) => {
  if ($("check-view").hidden || !isShortcut(event) || event.repeat) return;
  const isEnter = event.key === "Enter" && !event.target.matches("button, a");
  const key = isEnter ? "y" : event.key.toLowerCase();
  if (!Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  if (isEnter && event.target.matches("mark")) correct(event.target);
  else press(key);
});
