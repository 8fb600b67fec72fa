// The counts, with their search, order and filters.
import { counted, download, element, number } from "./dom.js";

const KINDS = { listed: "Listed entries", people: "People", new: "New names", references: "References" };
const ROWS_AT_FIRST = 50;
const ROWS_ON_REQUEST = 200;
const BY_NAME = new Intl.Collator("en", { numeric: true });
const ORDERS = {
  mentions: (a, b) => b.count - a.count,
  documents: (a, b) => b.documents - a.documents,
  guesses: (a, b) => b.inexact - a.inexact,
  name: (a, b) => BY_NAME.compare(a.name, b.name),
};
const COUNTS_HTML = `
  <header><h2>Counts</h2><button class="quiet download">Download</button></header>
  <p class="total"></p>
  <input type="search" placeholder="Search names, spellings and ids" aria-label="Search the counts"
    aria-keyshortcuts="/" autocomplete="off">
  <div class="filters">
    <select name="kind" aria-label="Kind"></select>
    <select name="type" aria-label="Type"></select>
    <select name="order" aria-label="Order">
      <option value="mentions">Most mentions</option>
      <option value="documents">Most documents</option>
      <option value="guesses">Most guesses</option>
      <option value="name">A to Z</option>
    </select>
  </div>
  <div class="rows pane"></div>`;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// An entity's names and its references are two rows.
function* split(row) {
  const { reference = 0, ...named } = row.matches;
  const inexact = (named.variant ?? 0) + (named.broader ?? 0);
  const count = row.mentions - reference;
  if (count) yield { ...row, place: row.sense ? `${row.key} ${row.sense}` : row.key, count, inexact, matches: named };
  if (reference) {
    yield { ...row, place: `${row.key} references`, kind: "references", count: reference, inexact: 0, matches: {} };
  }
}

export function describe({ id, name, type }) {
  return id === null ? `new ${type}` : id === name ? type : `${type} · ${id}`;
}

export class Counts {
  node = element("section", { className: "counts", id: "counts", ariaLabel: "Counts", innerHTML: COUNTS_HTML });
  search = this.node.querySelector("input");
  #list = this.node.querySelector(".rows");
  #selects = Object.fromEntries([...this.node.querySelectorAll("select")].map((s) => [s.name, s]));
  #rows = new Map();
  #limits = {};
  #chosen = null;

  // `choose` is called with the row that the user picks.
  constructor(choose) {
    this.choose = choose;
    this.node.addEventListener("input", () => this.#draw({ fromTop: true }));
    this.node.addEventListener("keydown", (event) => this.#move(event));
  }

  // `counts` is what `view.counts.counts_data` gives. Unless `isNew`, the search and filters stay.
  show(counts, isNew) {
    const rows = counts.rows.flatMap((row) => [...split(row)]);
    this.#rows = new Map(rows.map((row) => [row.place, row]));
    const total = `${counted(counts.mentions, "mention")} in ${counted(counts.documents, "document")}`;
    this.node.querySelector(".total").textContent = total;
    this.node.querySelector(".download").onclick = () =>
      download("counts.csv", new Blob([counts.csv], { type: "text/csv" }));
    const kinds = Object.entries(KINDS).filter(([kind]) => rows.some((row) => row.kind === kind));
    const types = [...new Set(rows.map((row) => row.type))].sort().map((type) => [type, type]);
    this.#offer(this.#selects.kind, [["", "All kinds"], ...kinds], isNew);
    this.#offer(this.#selects.type, [["", "All types"], ...types], isNew);
    if (isNew) [this.search.value, this.#chosen] = ["", null];
    this.#draw({ fromTop: isNew });
  }

  row(key, isReference) {
    return this.#rows.get(isReference ? `${key} references` : key);
  }

  // The row that now stands for an earlier one.
  current(row) {
    return this.#rows.get(row.place);
  }

  // The rows that share a key: a new name has one for each of its senses.
  senses(key) {
    const rows = [this.#rows.get(key)];
    while (rows.at(-1)) rows.push(this.#rows.get(`${key} ${rows.length}`));
    return rows.slice(0, -1);
  }

  mark(row) {
    this.#chosen = row.place;
    for (const button of this.#list.querySelectorAll(".row")) {
      button.ariaCurrent = button.value === row.place ? "true" : null;
    }
  }

  #offer(select, options, isNew) {
    const before = isNew ? "" : select.value;
    select.replaceChildren(...options.map(([value, label]) => new Option(label, value, false, value === before)));
  }

  #draw({ fromTop }) {
    const { kind, type, order } = this.#selects;
    const words = plain(this.search.value).split(/\s+/).filter(Boolean);
    const fits = (row) => {
      if ((kind.value && row.kind !== kind.value) || (type.value && row.type !== type.value)) return false;
      if (words.length) row.text ??= plain([row.name, row.id ?? "", ...row.spellings].join("\n"));
      return words.every((word) => row.text.includes(word));
    };
    const found = [...this.#rows.values()].filter(fits).sort(ORDERS[order.value]);
    if (fromTop) [this.#limits, this.#list.scrollTop] = [{}, 0];
    const groups = Object.keys(KINDS).flatMap((k) => this.#group(k, found.filter((row) => row.kind === k)));
    const nothing = element("p", "hint", this.#rows.size ? "No count fits." : "No mention was found.");
    const focused = this.#list.contains(document.activeElement) ? document.activeElement.value : null;
    this.#list.replaceChildren(...(found.length ? groups : [nothing]));
    // The list is one stop for the Tab key, and the arrows move within it.
    const stop = [`[value="${focused}"]`, "[aria-current]", "button"].map((s) => this.#list.querySelector(s)).find(Boolean);
    if (stop) stop.tabIndex = 0;
    if (focused !== null) (stop ?? this.search).focus({ preventScroll: true });
  }

  #group(kind, rows) {
    if (!rows.length) return [];
    const limit = this.#limits[kind] ?? ROWS_AT_FIRST;
    const heading = element("h3", "", KINDS[kind], element("span", "", number(rows.length)));
    const group = element("div", { role: "group", ariaLabel: KINDS[kind] }, heading);
    group.append(...rows.slice(0, limit).map((row) => this.#button(row)));
    if (rows.length > limit) {
      const onclick = () => {
        this.#limits[kind] = limit + ROWS_ON_REQUEST;
        this.#draw({ fromTop: false });
        this.#focus(this.#list.querySelector(`[value="${rows[limit].place}"]`));
      };
      const label = `Show more of ${number(rows.length - limit)}`;
      group.append(element("button", { className: "quiet more", tabIndex: -1, onclick }, label));
    }
    return [group];
  }

  #button(row) {
    const matches = row.inexact ? ["exact", "variant", "broader"].filter((match) => row.matches[match]) : [];
    const parts = matches.map((match) => element("span", `match ${match}`, `${number(row.matches[match])} ${match}`));
    const about = element("small", "", element("span", "", describe(row)), ...parts);
    const count = element("span", "count", `${row.inexact === row.count ? "≈ " : ""}${number(row.count)}`);
    const button = element("button", { value: row.place, tabIndex: -1 }, element("b", "", row.name), count, about);
    button.className = `row ${row.colour} ${row.id === null ? "unlinked" : ""}`;
    button.ariaCurrent = row.place === this.#chosen ? "true" : null;
    button.dataset.keys = row.key;
    button.onclick = () => this.choose(row);
    return button;
  }

  #move(event) {
    const buttons = [...this.#list.querySelectorAll("button")];
    const at = buttons.indexOf(event.target);
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1 };
    const to = event.target === this.search ? { ArrowDown: 0, Enter: 0 }[event.key] : at < 0 ? undefined : moves[event.key];
    if (to === undefined || event.isComposing) return;
    event.preventDefault();
    if (to < 0) return this.search.focus();
    if (buttons[to]) this.#focus(buttons[to]);
    if (event.key === "Enter") buttons[to]?.click();
  }

  #focus(button) {
    for (const other of this.#list.querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
    button.tabIndex = 0;
    button.focus();
  }
}
