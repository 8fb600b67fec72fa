// The view that trains a model, and sets it beside the old one.
import { element, percent } from "../view/dom.js";
import { $, attempt, complain, get, post, showText } from "./common.js";
import { events, refresh, steps } from "./decisions.js";
import { shownId } from "./tagging.js";

const POLL_MILLISECONDS = 1000;
const SIDES = ["Old", "New", "Yours"];
let status = null;
let timer = null;

export async function enter() {
  if (!$("train-view").hidden) await get("page/training").then(draw, complain);
}

function draw(newStatus) {
  status = newStatus;
  const { state, message, share, log } = status;
  $("start-training").hidden = state === "running" || state === "finished";
  $("training").hidden = state !== "running";
  $("train-status").textContent = message;
  $("train-status").classList.toggle("failed", state === "failed");
  if (typeof share === "number") $("train-share").value = share;
  else $("train-share").removeAttribute("value"); // the bar then only shows that work goes on
  $("train-log").hidden = !log.length;
  $("train-log").lastElementChild.textContent = log.join("\n");
  $("comparison").hidden = state !== "finished";
  if (state === "finished") drawComparison(status);
  clearTimeout(timer);
  if (state === "running") timer = setTimeout(enter, POLL_MILLISECONDS);
}

function drawComparison({ old, new: trained, too_few: tooFew, differences }) {
  $("scores").tBodies[0].replaceChildren(
    scoreRow("Precision", old.precision, trained.precision),
    scoreRow("Recall", old.recall, trained.recall),
  );
  $("scores").caption.textContent = `On ${old.sentences} random sentences, with 95% intervals`;
  $("scores").hidden = Boolean(tooFew);
  showText($("too-few"), tooFew ? `${tooFew} Check more, and come back.` : "");
  $("differences").replaceChildren(...differences.map(differenceRow));
  $("differences-title").hidden = !differences.length;
}

function scoreRow(title, oldShare, newShare) {
  return element(
    "tr",
    "",
    element("th", { scope: "row" }, title),
    scoreCell(oldShare),
    scoreCell(newShare),
  );
}

// A share is [value, low, high], or null if it is not known.
function scoreCell(share) {
  if (!share) return element("td", "", "–");
  const [value, low, high] = share.map(percent);
  return element("td", "", value, element("small", "", `${low} to ${high}`));
}

// One sentence as each of the `SIDES` marks it. The server's renderer has escaped the HTML.
function differenceRow(passages) {
  const row = element("li", "");
  for (const [index, html] of passages.entries()) {
    row.append(
      element("div", "", element("small", "", SIDES[index]), element("div", { innerHTML: html })),
    );
  }
  return row;
}

async function start() {
  if (!shownId()) throw new Error("Give the page some text under Tag first.");
  draw(await post("page/training/start", { id: shownId() }));
}

async function stop() {
  draw(await post("page/training/stop"));
}

async function keep(isNew) {
  draw(await post("page/training/keep", { new: isNew, folder: status.folder }));
  if (isNew) steps.length = 0; // they are part of its list now
  await refresh();
}

events.addEventListener("restart", enter);
$("start-training").addEventListener("click", () => attempt(start));
$("stop-training").addEventListener("click", () => attempt(stop));
$("keep-new").addEventListener("click", () => attempt(() => keep(true)));
$("keep-old").addEventListener("click", () => attempt(() => keep(false)));
