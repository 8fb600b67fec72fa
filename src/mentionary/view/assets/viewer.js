// What the page and the report share: the counts, the text, and all about a chosen count.
import { Counts } from "./counts.js";
import { Documents } from "./documents.js";
import { element, isShortcut } from "./dom.js";
import { Evidence } from "./evidence.js";
import { Figures } from "./figures.js";
import { Filters } from "./filters.js";
import { Insights } from "./insights.js";
import { itemsOf, mentionOf } from "./mentions.js";

const PANES = { counts: "Counts", evidence: "Mentions", insights: "Trend", text: "Text" };

export class Viewer {
  mark = null; // the mention that the user is at
  #tallied = [];
  #figures = null;

  // `root` holds an element of the class "documents". `correct(mark)` starts a correction, where
  // that can be done.
  constructor(root, correct = null) {
    this.root = root;
    this.documents = new Documents(root.querySelector(".documents"));
    this.filters = new Filters(() => this.#count(false));
    this.counts = new Counts(this.filters.node, (row, part) => {
      this.#choose(row, 0, true);
      if (part) this.evidence.narrow(part.mentions, part.words);
      this.#switchTo("evidence");
    });
    const visit = (mark, scroll, isClicked) => {
      this.mark = mark;
      this.documents.visit(mark, { scroll });
      if (isClicked) this.#switchTo("text");
    };
    this.evidence = new Evidence(visit, correct);
    this.insights = new Insights((mentions, words) => {
      this.evidence.narrow(mentions, words);
      this.#switchTo("evidence");
    });
    this.tabs = this.#makeTabs();
    root.append(
      this.tabs,
      this.counts.node,
      this.evidence.bar,
      this.evidence.node,
      this.insights.node,
      this.documents.node,
    );

    root.addEventListener("pointerover", ({ target }) =>
      this.documents.point(target.closest("[data-keys]")),
    );
    root.addEventListener("pointerleave", () => this.documents.point(null));
    this.documents.list.addEventListener("click", ({ target }) => {
      const node = target.closest("mark, [data-keys]");
      if (node && getSelection().isCollapsed) this.#chooseMark(node);
    });
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  // Take in other documents, or unless `isNew` the ones on show with other mentions. `counts` is
  // what `view.report.Renderer.counts` gives.
  show(counts, isNew) {
    this.#tallied = counts.rows;
    this.counts.offerDownload(counts.csv);
    this.documents.index(isNew);
    const { sources } = this.documents;
    this.filters.show(counts.columns, sources, isNew);
    if (isNew) {
      this.evidence.clear();
      this.insights.offer(this.filters.groupings, sources);
      this.#switchTo(sources.length > 1 ? "counts" : "text");
    }
    this.#count(isNew);
  }

  // A narrow window shows one pane at a time, and these buttons choose it.
  #makeTabs() {
    const tabs = element("div", { className: "tabs", role: "group", ariaLabel: "View" });
    for (const [pane, label] of Object.entries(PANES)) {
      tabs.append(element("button", { value: pane, onclick: () => this.#switchTo(pane) }, label));
    }
    return tabs;
  }

  // Count under the filters. The user stays at their row and their mention, as far as these remain.
  #count(isNew) {
    this.#figures = new Figures(this.#tallied, this.documents.sources, this.filters.values);
    this.counts.show(this.#figures, isNew);
    const { row, position } = this.evidence;
    const mention = this.mark && this.#nowAt(this.mark);
    if (row) {
      const current = this.#figures.rows.get(row.place) ?? { ...row, mentions: [] };
      const start = current.mentions.includes(mention) ? mention : position;
      this.#choose(current, start, false);
    } else if (mention) {
      this.#chooseMark(mention.node);
    } else {
      this.evidence.clear();
    }
  }

  // The mention that stands where a mark stood, before its document was drawn again.
  #nowAt(mark) {
    const { mentions } = this.documents.sources[mark.closest("article").dataset.number];
    return mentions.find(({ node }) => node.dataset.start === mark.dataset.start);
  }

  #choose(row, start, scroll) {
    this.counts.mark(row);
    this.documents.choose(row.keys);
    this.insights.show(row, this.#figures);
    this.evidence.show(row, start, scroll);
  }

  // A mention that the filters leave out, or that no row counts, is shown by itself.
  #chooseMark(node) {
    const mention = mentionOf(node);
    const [key] = itemsOf(node.dataset.keys);
    const row = this.#figures.rowOf(key, mention);
    if (row) return this.#choose(row, mention ?? 0, false);
    if (!mention) return;
    this.insights.show(null);
    this.evidence.showAlone(mention);
  }

  #switchTo(pane) {
    const focused = document.activeElement;
    const isNarrow = this.tabs.offsetParent !== null;
    const isOther = this.root.dataset.pane !== pane;
    this.root.dataset.pane = pane;
    for (const tab of this.tabs.children) tab.ariaPressed = tab.value === pane;
    if (!isNarrow || !isOther || !this.mark) return;
    this.evidence.step(0); // a pane cannot scroll while it is hidden
    const isFocusHidden = this.root.contains(focused) && !focused.offsetParent;
    if (isFocusHidden) this.tabs.querySelector(`[value=${pane}]`).focus();
  }

  #press(event) {
    if (event.key === "Escape") this.documents.point(null);
    if (!isShortcut(event) || !this.root.offsetParent) return;
    const actions = {
      "/": () => this.#focusSearch(),
      n: () => this.evidence.step(1),
      p: () => this.evidence.step(-1),
      c: () => this.mark && this.evidence.correct?.(this.mark),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }

  #focusSearch() {
    this.#switchTo("counts");
    this.counts.search.focus();
    this.counts.search.select();
  }
}
