// The counts, with their search and their order.
import { counted, download, element, number, selectOption, selectsIn } from "./dom.js";
import { NATURAL_ORDER } from "./groups.js";

const KINDS = {
  listed: "Listed entries",
  totals: "With all below them",
  people: "People",
  new: "New names",
  references: "References",
};
const ROWS_AT_FIRST = 50;
const ROWS_ON_REQUEST = 200;
const guesses = (row) => row.variant + row.broader;
const ORDERS = {
  present: (a, b) => b.figure - a.figure || b.mentions.length - a.mentions.length,
  mentions: (a, b) => b.mentions.length - a.mentions.length,
  guesses: (a, b) => guesses(b) - guesses(a),
  name: (a, b) => NATURAL_ORDER.compare(a.name, b.name),
};
const COUNTS_HTML = `
  <header><h2>Counts</h2><button class="quiet download">Download</button></header>
  <p class="total"></p>
  <p class="trust" hidden></p>
  <input type="search" placeholder="Search names, spellings and ids" aria-label="Search the counts"
    aria-keyshortcuts="/" autocomplete="off">
  <div class="filters listing">
    <select name="kind" aria-label="Kind"></select>
    <select name="type" aria-label="Type"></select>
    <select name="order" aria-label="Order">
      <option value="present">Highest first</option>
      <option value="mentions">Most mentions</option>
      <option value="guesses">Most guesses</option>
      <option value="name">A to Z</option>
    </select>
  </div>
  <div class="rows pane"></div>`;

// A text without case and accents, for searching.
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function hasWords(row, words) {
  if (!words.length) return true;
  row.searchText ??= folded([row.name, row.id ?? "", ...row.spellings].join("\n"));
  return words.every((word) => row.searchText.includes(word));
}

// The line below a row's name: its type with its id or conversation, or what a new name is.
export function describe({ id, name, type, kind, parents, conversation }) {
  const [parent] = Object.values(parents);
  if (kind === "new") return parent ? `kind of ${parent}` : `new ${type}`;
  if (conversation) return `${type} in ${conversation}`;
  return id === null || id === name ? type : `${type} · ${id}`;
}

export class Counts {
  node = element("section", {
    className: "counts",
    id: "counts",
    ariaLabel: "Counts",
    innerHTML: COUNTS_HTML,
  });
  search = this.node.querySelector("input");
  #list = this.node.querySelector(".rows");
  #selects = selectsIn(this.node);
  #rows = [];
  #unit = "";
  #limits = {}; // how many rows of each kind are drawn
  #chosenPlace = null;
  #isPrinting = false;

  // `filters` is an element with further controls. `choose(row, part)` is called with the row that
  // the user picks, and if they picked one of its lesser figures, with its `mentions` and `words`.
  constructor(filters, choose) {
    this.choose = choose;
    this.#list.before(filters);
    for (const control of [this.search, ...Object.values(this.#selects)]) {
      control.addEventListener("input", () => this.#draw({ fromTop: true }));
    }
    this.node.addEventListener("keydown", (event) => this.#move(event));
    for (const name of ["beforeprint", "afterprint"]) {
      addEventListener(name, () => {
        this.#isPrinting = name === "beforeprint";
        this.#draw({ fromTop: false });
      });
    }
  }

  // `figures` is a `Figures`. Unless `isNew`, the search and the order stay.
  show(figures, isNew) {
    const { rows, mentions, sources, allDocuments, assertion } = figures;
    this.#rows = [...rows.values()];

    this.#unit = allDocuments > 1 ? "documents" : "mentions";
    if (assertion) this.#unit += `, ${assertion}`;
    else if (mentions.some((mention) => mention.assertion)) this.#unit += ", present";

    let documents = counted(allDocuments, "document");
    if (sources.length < allDocuments) documents = `${number(sources.length)} of ${documents}`;
    this.node.querySelector(".total").textContent =
      `${counted(mentions.length, "mention")} in ${documents}`;

    const kinds = Object.entries(KINDS).filter(([kind]) =>
      this.#rows.some((row) => row.kind === kind),
    );
    const types = [...new Set(this.#rows.map((row) => row.type))].sort();
    const typeOptions = types.map((type) => [type, type]);
    this.#offer(this.#selects.kind, [["", "All kinds"], ...kinds], isNew);
    this.#offer(this.#selects.type, [["", "All types"], ...typeOptions], isNew);
    if (isNew) {
      this.search.value = "";
      this.#chosenPlace = null;
    }
    this.#draw({ fromTop: isNew });
  }

  offerDownload(csv) {
    this.node.querySelector(".download").onclick = () =>
      download("counts.csv", new Blob([csv], { type: "text/csv" }));
  }

  // Say how far the counts can be trusted, or with "" nothing.
  sayTrust(sentence) {
    const line = this.node.querySelector(".trust");
    line.textContent = sentence;
    line.hidden = !sentence;
  }

  // Show that a row is the chosen one.
  mark(row) {
    this.#chosenPlace = row.place;
    for (const button of this.#list.querySelectorAll(".row")) {
      button.ariaCurrent = button.value === row.place ? "true" : null;
    }
  }

  // `options` are pairs of a value and a label.
  #offer(select, options, isNew) {
    const selected = isNew ? "" : select.value;
    select.replaceChildren(
      ...options.map(([value, label]) => selectOption(label, value, value === selected)),
    );
  }

  // The rows that fit the search, the kind and the type, in the chosen order.
  #fittingRows() {
    const { kind, type, order } = this.#selects;
    const words = folded(this.search.value).split(/\s+/).filter(Boolean);
    let rows = this.#rows.filter((row) => hasWords(row, words));
    if (kind.value) rows = rows.filter((row) => row.kind === kind.value);
    if (type.value) rows = rows.filter((row) => row.type === type.value);
    return rows.sort(ORDERS[order.value]);
  }

  #draw({ fromTop }) {
    if (fromTop) {
      this.#limits = {};
      this.#list.scrollTop = 0;
    }
    const rows = this.#fittingRows();
    const parts = [];
    for (const kind of Object.keys(KINDS)) {
      const ofKind = rows.filter((row) => row.kind === kind);
      if (ofKind.length) parts.push(this.#group(kind, ofKind));
    }
    if (!rows.length)
      parts.push(
        element("p", "hint", this.#rows.length ? "No count fits." : "No mention was found."),
      );

    const hadFocus = this.#list.contains(document.activeElement);
    const focusedPlace = hadFocus ? document.activeElement.value : null;
    this.#list.replaceChildren(...parts);
    // The list is one stop for the Tab key, and the arrows move within it.
    const tabStop =
      this.#buttonAt(focusedPlace) ??
      this.#list.querySelector("[aria-current]") ??
      this.#list.querySelector("button");
    if (tabStop) tabStop.tabIndex = 0;
    if (hadFocus) (tabStop ?? this.search).focus({ preventScroll: true });
  }

  #group(kind, rows) {
    const limit = this.#isPrinting ? rows.length : (this.#limits[kind] ?? ROWS_AT_FIRST);
    const title = element("h3", "", KINDS[kind], element("span", "", number(rows.length)));
    const heading = element("header", "", title, element("small", "", this.#unit));
    const group = element("div", { role: "group", ariaLabel: KINDS[kind] }, heading);
    for (const row of rows.slice(0, limit)) group.append(this.#button(row));
    if (rows.length > limit) {
      const onclick = () => {
        this.#limits[kind] = limit + ROWS_ON_REQUEST;
        this.#draw({ fromTop: false });
        this.#focus(this.#buttonAt(rows[limit].place));
      };
      const label = `Show more of ${number(rows.length - limit)}`;
      group.append(element("button", { className: "quiet more", tabIndex: -1, onclick }, label));
    }
    return group;
  }

  #button(row) {
    const about = `${describe(row)} · ${counted(row.mentions.length, "mention")}`;
    const secondLine = element("small", "", element("span", "", about));
    for (const part of ["variant", "negated", "possible"]) {
      if (!row[part]) continue;
      const badge = element("span", `match ${part}`, `${number(row[part])} ${part}`);
      badge.dataset.part = part;
      secondLine.append(badge);
    }
    const isAllVariants = row.variant === row.mentions.length;
    const figure = element("span", "count", `${isAllVariants ? "≈ " : ""}${number(row.figure)}`);

    const button = element(
      "button",
      `row ${row.colour}`,
      element("b", "", row.name),
      figure,
      secondLine,
    );
    button.classList.toggle("unlinked", row.kind === "new");
    button.value = row.place;
    button.tabIndex = -1;
    button.ariaCurrent = row.place === this.#chosenPlace ? "true" : null;
    button.dataset.keys = row.key;
    button.onclick = ({ target }) => this.#pick(row, target.dataset.part);
    return button;
  }

  // `part` names the badge that was clicked, if any.
  #pick(row, part) {
    if (!part) return this.choose(row);
    const isInPart = (mention) => mention.assertion === part || mention.matches.includes(part);
    this.choose(row, { mentions: row.mentions.filter(isInPart), words: part });
  }

  #buttonAt(place) {
    return this.#list.querySelector(`[value="${place}"]`);
  }

  // Move the focus between the search and the rows.
  #move(event) {
    const buttons = [...this.#list.querySelectorAll("button")];
    const index = buttons.indexOf(event.target);
    let moves = {};
    if (event.target === this.search) moves = { ArrowDown: 0, Enter: 0 };
    else if (index >= 0)
      moves = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: buttons.length - 1 };

    const next = moves[event.key];
    if (next === undefined || event.isComposing) return;
    event.preventDefault();
    if (next < 0) return this.search.focus();
    if (!buttons[next]) return;
    this.#focus(buttons[next]);
    if (event.key === "Enter") buttons[next].click();
  }

  #focus(button) {
    for (const other of this.#list.querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
    button.tabIndex = 0;
    button.focus();
  }
}
