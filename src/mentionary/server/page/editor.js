// The dialog that makes a mention, or corrects its edges, type, entry and assertion.
import { details } from "../view/documents.js";
import { element, selectOption } from "../view/dom.js";
import { $, get } from "./common.js";
import { inWords, state } from "./decisions.js";
import { pick, suggest } from "./picker.js";
import { isOverlap, moved, offsets, placeOfMark, placesOfWords, wordsAt } from "./places.js";

const CONTEXT = 60; // characters on each side
const [everywhere, onlyHere] = $("scope").elements;
let session = null; // the arguments of `edit`
let place = null; // the words that the dialog is about
let mark = null; // the mention that is corrected, or null for a new one
let typedPlaces = []; // where the typed words stand
let earlier = Promise.resolve(null); // resolves to the decision that holds for the spelling
// Whether the user has touched these controls.
let isAssertionSet = false;
let isScopeSet = false;

// Open the dialog on a place, or with null to let the user type words that stand in `passages`.
// With `isOnlyHere`, no answer holds for other places. The dialog ends in one call at most: to
// `correct(number, edit)` with a document's number and a `review.editing.Edit`, or to
// `undo(decision)`.
export function edit(first, options) {
  session = options;
  mark = undefined; // unlike any mention and unlike null, so that `goTo` sets the controls
  typedPlaces = [];
  isAssertionSet = false;
  isScopeSet = false;
  $("type").replaceChildren(...state.queue.types.map((type) => selectOption(type, type)));
  pick([], (entry) => finish({ answer: "synonym", entry_id: entry.id }), { isEditor: true });
  goTo(options.mark ? placeOfMark(options.mark) : first, options.mark);
  $("words").value = place ? wordsAt(place) : "";
  if (!place) $("words").focus();
}

// The mention that is corrected stays the same for as long as the words touch it.
function goTo(other, preferred = mark) {
  place = other;
  const touched = place ? markTouching(place, preferred) : null;
  if (touched !== mark) {
    mark = touched;
    takeMention();
  }
  if (!mark) lookUp(place ? wordsAt(place) : "");
  draw();
}

function markTouching(words, preferred) {
  const marks = [...words.passage.querySelectorAll("mark")];
  if (preferred) marks.unshift(preferred);
  return marks.find((candidate) => isOverlap(placeOfMark(candidate), words)) ?? null;
}

// Set the controls to what `mark` is now.
function takeMention() {
  const { type = $("type").value, assertion = "", match = "" } = mark?.dataset ?? {};
  // A pronoun has no one meaning, and the people of a conversation are corrected in its cast.
  const isPerson = mark && state.queue.is_dialogue && type === "Person";
  everywhere.disabled = Boolean(session.isOnlyHere || isPerson || match.includes("reference"));
  const hasChosenOnlyHere = isScopeSet && onlyHere.checked;
  if (everywhere.disabled || hasChosenOnlyHere) onlyHere.checked = true;
  else everywhere.checked = true;

  const isKnownType = [...$("type").options].some(({ value }) => value === type);
  if (!isKnownType) $("type").add(selectOption(type, type));
  $("type").value = type;
  $("assertion").value = assertion;
  $("assertion").options[0].hidden = Boolean(assertion);
  if (mark) lookUp(mark.textContent);
}

// Fetch what the server knows of a spelling: the decision on it, and entries that it may mean.
async function lookUp(name) {
  const request = name ? get("page/decision", { name }).catch(() => null) : Promise.resolve(null);
  earlier = request;
  const isLatest = () => request === earlier;
  $("earlier").hidden = true;
  suggest([]);

  const decision = await request;
  if (!isLatest() || !name) return;
  $("earlier").hidden = !decision || Boolean(session.isOnlyHere);
  $("earlier").firstElementChild.textContent = decision ? `You said ${inWords(decision)}.` : "";

  const words = mark?.dataset.guess ?? name;
  const entries = await get("page/entries", { words }).catch(() => []);
  if (isLatest()) suggest(entries);
}

function draw() {
  $("picker-title").textContent = place ? `What is “${wordsAt(place)}”?` : "Add a mention";
  $("picker-about").textContent = mark
    ? details(mark).slice(0, 2).join(". ")
    : "It is no mention so far.";
  drawQuote();
  for (const control of $("picker").querySelectorAll(".edges button, #answers button, #save"))
    control.disabled = !place;
  $("next-place").hidden = typedPlaces.length < 2;
  $("save").textContent = saveLabel();
  $("as-new").hidden = !mark || !everywhere.checked;
  $("as-no-entry").hidden = !mark || mark.matches(".unlinked");
  $("as-no-name").hidden = !mark;
}

function drawQuote() {
  if (!place) {
    const hasTyped = $("words").value.trim();
    $("quote").textContent = hasTyped
      ? "The text on show lacks these words."
      : "Type some words of the text on show.";
    return;
  }
  const { passage, start, end } = place;
  const text = passage.textContent;
  let before = text.slice(Math.max(0, start - CONTEXT), start);
  if (start > CONTEXT) before = `…${before}`;
  let after = text.slice(end, end + CONTEXT);
  if (end + CONTEXT < text.length) after = `${after}…`;
  $("quote").replaceChildren(before, element("strong", "", wordsAt(place)), after);
}

function saveLabel() {
  if (mark) return "Save";
  return everywhere.checked ? "Add as a new entry" : "Mark it here";
}

// Close the dialog, and send the edit. `answer` has the fields that the pressed button decides.
async function finish(answer) {
  if (!place) return;
  $("picker").close();
  const { correct } = session;
  const [start, end] = offsets(place);
  const number = Number(place.passage.closest("article").dataset.number);
  const fields = {
    start,
    end,
    was: mark && offsets(placeOfMark(mark)),
    everywhere: everywhere.checked,
    type: $("type").value,
    assertion: (isAssertionSet && $("assertion").value) || null,
  };
  const decision = await earlier;
  correct(number, { ...fields, ...answer, seen: decision?.stamp ?? "" });
}

function save() {
  const keepsType = mark?.dataset.type === $("type").value;
  finish({ answer: keepsType ? "keep" : "new" });
}

function goToTyped(index) {
  goTo(typedPlaces[index % typedPlaces.length] ?? null);
}

$("words").addEventListener("input", ({ target }) => {
  typedPlaces = placesOfWords(target.value, session.passages);
  // Stay where the dialog was, if the typed words stand there too.
  const previous = place ?? (session.mark && placeOfMark(session.mark));
  const index = previous ? typedPlaces.findIndex((typed) => isOverlap(typed, previous)) : 0;
  goToTyped(Math.max(0, index));
});
$("words").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  save();
});
$("next-place").addEventListener("click", () => goToTyped(typedPlaces.indexOf(place) + 1));
for (const button of $("picker").querySelectorAll("[data-edge]")) {
  button.addEventListener("click", () => {
    goTo(moved(place, button.dataset.edge, Number(button.dataset.by)));
    $("words").value = wordsAt(place);
  });
}
// An assertion mostly belongs to one sentence.
$("assertion").addEventListener("change", () => {
  isAssertionSet = true;
  if (mark && !isScopeSet) onlyHere.checked = true;
  draw();
});
$("scope").addEventListener("click", ({ target }) => {
  if (target.name === "where") isScopeSet = true;
  draw();
});
$("save").addEventListener("click", save);
$("as-new").addEventListener("click", () => finish({ answer: "new" }));
$("as-no-entry").addEventListener("click", () => finish({ answer: "no_entry" }));
$("as-no-name").addEventListener("click", () => finish({ answer: "no_name" }));
$("earlier").lastElementChild.addEventListener("click", async () => {
  $("picker").close();
  session.undo(await earlier);
});
