// The dialog that chooses an entry of the list.
import { $, attempt, element, json } from "./common.js";

let offered = [];
let entries = [];
let position = 0;
let chosen = null;
let searching = Promise.resolve();

// Resolves to an entry, or to null if the user closes the dialog.
export function pickEntry(question) {
  $("picker-title").textContent = `“${question.name}” is a synonym of`;
  $("search").value = "";
  chosen = null;
  show((offered = question.entries));
  $("picker").showModal();
  return new Promise((resolve) => ($("picker").onclose = () => resolve(chosen)));
}

function show(found, at = 0) {
  [entries, position] = [found, Math.max(0, Math.min(at, found.length - 1))];
  const rows = entries.map((entry, index) => {
    const note = entry.id === entry.name ? entry.type : `${entry.type} · ${entry.id}`;
    const row = element("li", "", element("b", "", entry.name), element("small", "", note));
    const state = { id: `entry-${index}`, role: "option", ariaSelected: index === position };
    return Object.assign(row, state, { onclick: () => choose(entry) });
  });
  const nothing = $("search").value.trim() ? [element("li", "hint", "No entry has that.")] : [];
  $("entries").replaceChildren(...(rows.length ? rows : nothing));
  $("search").setAttribute("aria-activedescendant", rows[position]?.id ?? "");
  rows[position]?.scrollIntoView({ block: "nearest" });
}

function choose(entry) {
  chosen = entry;
  if (entry) $("picker").close();
}

$("search").addEventListener("input", ({ target: { value: words } }) => {
  const isCurrent = () => words === $("search").value;
  const search = async () => {
    if (!isCurrent()) return;
    const path = `page/entries?${new URLSearchParams({ words })}`;
    const found = words.trim() ? await json(path) : offered;
    if (isCurrent()) show(found);
  };
  searching = searching.then(() => attempt(search));
});
$("search").addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || (!step && event.key !== "Enter")) return;
  event.preventDefault();
  await searching; // so that a quick Enter takes what was typed, and not what was on show
  if (step) show(entries, position + step);
  else choose(entries[position]);
});
