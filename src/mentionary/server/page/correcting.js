// Starting a correction in the text that is on show, and storing it.
import { clamp, isShortcut } from "../view/dom.js";
import { $, attempt } from "./common.js";
import { change, remember, undo } from "./decisions.js";
import { edit } from "./editor.js";
import { placeOfSelection, wordsAt } from "./places.js";

const views = []; // each correctable element, with the function that starts a correction in it
let selected = null; // the place of the selected words

// Let the user correct the text in the element `node`. `context()` gives the `id` of its results,
// its `articles` on show, and whether answers hold there alone (`isOnlyHere`). `made(step)` is
// called once a correction is stored. Returns a function that corrects a mark, or adds a mention.
export function makeCorrectable(node, context, made) {
  const start = (mark, place = null) => {
    const { id, articles, isOnlyHere } = context();
    const passages = articles.flatMap((article) => [...article.querySelectorAll(".passage")]);
    const correct = (number, fields) =>
      attempt(async () => {
        const step = {
          words: "a correction",
          made: change("page/correct", { id, number, edit: fields }),
        };
        await remember(step);
        made(step);
      });
    const undoDecision = (decision) => attempt(() => undo([decision]));
    getSelection().removeAllRanges();
    edit(place, { mark, passages, isOnlyHere, correct, undo: undoDecision });
  };
  node.classList.add("correctable");
  views.push({ node, start });
  return (mark) => start(mark, mark ? null : selected);
}

function addMention() {
  const visibleView = views.find(({ node }) => node.offsetParent);
  visibleView?.start(null, selected);
}

// The button stands below the selection, since a phone has its own menu above it.
function offerToMark() {
  const button = $("mark-selection");
  selected = placeOfSelection();
  button.hidden = !selected;
  if (!selected) return;
  const { left, bottom } = getSelection().getRangeAt(0).getBoundingClientRect();
  button.firstElementChild.textContent = wordsAt(selected);
  button.style.left = `${clamp(left, 8, innerWidth - button.offsetWidth - 8)}px`;
  button.style.top = `${clamp(bottom + 14, 8, innerHeight - button.offsetHeight - 8)}px`;
}

document.addEventListener("selectionchange", offerToMark);
addEventListener("scroll", () => selected && offerToMark(), { capture: true, passive: true });
addEventListener("hashchange", () => getSelection().removeAllRanges());
// Pressing the button must not end the selection.
$("mark-selection").addEventListener("pointerdown", (event) => event.preventDefault());
$("mark-selection").addEventListener("click", addMention);
document.addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "a" || !isShortcut(event)) return;
  event.preventDefault();
  addMention();
});
