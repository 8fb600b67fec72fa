// The dialog's search of the list. The review uses it alone, and the editor with other controls.
import { clamp, element } from "../view/dom.js";
import { $, get } from "./common.js";

const NO_POSITION = -1;
let suggestions = []; // the entries to show before a search
let entries = []; // the entries on show
let position = 0; // of the highlighted entry
let firstPosition = 0; // before a search. The editor highlights no entry, since Enter there saves.
let onChosen = null;
let searching = Promise.resolve();

// Open the dialog at once, so that no letter is lost. `chosen` is called with the entry that the
// user takes, if any. `suggested` are the entries to show before a search.
export function pick(suggested, chosen, { isEditor }) {
  onChosen = chosen;
  firstPosition = isEditor ? NO_POSITION : 0;
  for (const part of $("picker").querySelectorAll(".editing")) part.hidden = !isEditor;
  $("search").value = "";
  suggest(suggested);
  $("picker").showModal();
}

export function suggest(suggested) {
  suggestions = suggested;
  if (!$("search").value) show(suggestions, firstPosition);
}

function show(found, wantedPosition, hint = "Type to search.") {
  entries = found;
  position = clamp(wantedPosition, firstPosition, found.length - 1);
  const rows = entries.map(entryRow);
  const hintRow = element("li", { className: "hint", role: "option", ariaDisabled: true }, hint);
  $("entries").replaceChildren(...(rows.length ? rows : [hintRow]));
  $("search").setAttribute("aria-activedescendant", rows[position]?.id ?? "");
  rows[position]?.scrollIntoView({ block: "nearest" });
}

function entryRow(entry, index) {
  const note = entry.id === entry.name ? entry.type : `${entry.type} · ${entry.id}`;
  const properties = {
    id: `entry-${index}`,
    role: "option",
    ariaSelected: index === position,
    onclick: () => choose(entry),
  };
  return element("li", properties, element("b", "", entry.name), element("small", "", note));
}

// Show the entries for some words, unless the user has typed on meanwhile.
async function search(words) {
  const isCurrent = () => words === $("search").value;
  if (!isCurrent()) return;
  if (!words.trim()) return show(suggestions, firstPosition);
  const found = await get("page/entries", { words });
  if (isCurrent()) show(found, 0, "No entry has that.");
}

function choose(entry) {
  if (!entry || !$("picker").open) return;
  $("picker").close();
  onChosen(entry);
}

$("search").addEventListener("input", () => {
  const words = $("search").value;
  searching = searching.then(() => search(words)).catch((error) => show([], 0, error.message));
});
$("search").addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || (!step && event.key !== "Enter")) return;
  event.preventDefault();
  await searching; // so that a quick Enter takes what was typed, and not what was on show
  if (step) show(entries, position + step);
  else if (position === NO_POSITION && !$("search").value) $("save").click();
  else choose(entries[position]);
});
