// The dialog that asks what a spelling is: an entry of the list, or one of the other answers.
import { element } from "../view/dom.js";
import { $, ask, get } from "./common.js";

let offered = [];
let entries = [];
let position = 0;
let answer = null;
let searching = Promise.resolve();

// Resolves to the fields of a decision, to `{action: "undo"}`, or to null if the user closes it.
// `suggested` are the entries to show before a search. Without `others`, only an entry is asked for.
export async function pick(name, about, suggested, others) {
  $("picker-title").textContent = `What is “${name}”?`;
  $("picker-about").textContent = about;
  $("search").value = "";
  $("answers").hidden = !others;
  if (others) offerOthers(others);
  answer = null;
  show((offered = suggested));
  await ask($("picker"));
  return answer;
}

function offerOthers({ type, types, entry, earlier }) {
  const otherTypes = types.filter((other) => other !== type);
  $("type").replaceChildren(...otherTypes.map((other) => new Option(other, other)));
  $("other-types").hidden = !otherTypes.length;
  $("as-no-entry").hidden = !entry;
  $("earlier").hidden = !earlier;
  $("earlier").firstElementChild.textContent = `You made it ${earlier?.outcome}.`;
  $("as-no-entry").onclick = () => choose({ action: "no_entry", entry_id: entry.id });
  $("as-new").onclick = () => choose({ action: "new", type });
  $("as-no-name").onclick = () => choose({ action: "no_name", type });
  $("as-type").onclick = () => choose({ action: "new", type: $("type").value });
  $("earlier").lastElementChild.onclick = () => choose({ action: "undo" });
}

function show(found, at = 0, otherwise = "") {
  [entries, position] = [found, Math.max(0, Math.min(at, found.length - 1))];
  const rows = entries.map((entry, index) => {
    const note = entry.id === entry.name ? entry.type : `${entry.type} · ${entry.id}`;
    const state = { id: `entry-${index}`, role: "option", ariaSelected: index === position };
    const onclick = () => chooseEntry(entry);
    return element("li", { ...state, onclick }, element("b", "", entry.name), element("small", "", note));
  });
  const nothing = element("li", { className: "hint", role: "option", ariaDisabled: true }, otherwise || "Type to search.");
  $("entries").replaceChildren(...(rows.length ? rows : [nothing]));
  $("search").setAttribute("aria-activedescendant", rows[position]?.id ?? "");
  rows[position]?.scrollIntoView({ block: "nearest" });
}

function choose(chosen) {
  answer = chosen;
  $("picker").close();
}

const chooseEntry = (entry) => entry && choose({ action: "synonym", entry_id: entry.id });

$("search").addEventListener("input", ({ target: { value: words } }) => {
  const isCurrent = () => words === $("search").value;
  const search = async () => {
    if (!isCurrent()) return;
    const found = words.trim() ? await get("page/entries", { words }) : offered;
    if (isCurrent()) show(found, 0, words.trim() && "No entry has that.");
  };
  searching = searching.then(search).catch((error) => show([], 0, error.message));
});
$("search").addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || (!step && event.key !== "Enter")) return;
  event.preventDefault();
  await searching; // so that a quick Enter takes what was typed, and not what was on show
  if (step) show(entries, position + step);
  else chooseEntry(entries[position]);
});
