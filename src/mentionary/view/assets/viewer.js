// What the page and the report share: the counts, the text, and the mentions of a chosen count.
import { Counts } from "./counts.js";
import { Documents, matchOf } from "./documents.js";
import { element, isShortcut } from "./dom.js";
import { Evidence } from "./evidence.js";

const PANES = { counts: "Counts", evidence: "Mentions", text: "Text" };

// As the tally does, a document counts a new name under the type that it mostly has there.
function senseOf(mark, rows) {
  const marks = mark.closest("article").querySelectorAll(`mark[data-keys="${mark.dataset.keys}"]`);
  const types = [...marks].map((other) => other.dataset.type).sort();
  const share = (type) => types.lastIndexOf(type) - types.indexOf(type);
  const commonest = [...new Set(types)].reduce((best, type) => (share(type) >= share(best) ? type : best));
  return rows.find((row) => row.type === commonest) ?? rows[0];
}

export class Viewer {
  // `root` holds an element of the class "documents". For `corrector`, see `Evidence`.
  constructor(root, corrector = () => null) {
    this.root = root;
    this.documents = new Documents(root.querySelector(".documents"));
    this.counts = new Counts((row) => {
      this.#choose(row, 0, true);
      this.#switchTo("evidence");
    });
    this.evidence = new Evidence((mark, scroll, isClicked) => {
      this.mark = mark;
      this.documents.visit(mark, { scroll });
      if (isClicked) this.#switchTo("text");
    }, corrector);
    // A narrow window shows one pane at a time.
    const tab = ([pane, label]) => element("button", { value: pane, onclick: () => this.#switchTo(pane) }, label);
    this.tabs = element("div", { className: "tabs", role: "group", ariaLabel: "View" }, ...Object.entries(PANES).map(tab));
    root.append(this.tabs, this.counts.node, this.evidence.bar, this.evidence.node, this.documents.node);
    root.addEventListener("pointerover", ({ target }) => this.documents.point(target.closest("[data-keys]")));
    root.addEventListener("pointerleave", () => this.documents.point(null));
    this.documents.list.addEventListener("click", ({ target }) => this.#chooseInText(target.closest("[data-keys]")));
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  // Take in other documents, or unless `isNew` the same ones with other mentions.
  show(counts, isNew) {
    this.documents.index(isNew);
    this.counts.show(counts, isNew);
    const { row, position } = this.evidence;
    if (isNew) {
      this.mark = null;
      this.evidence.clear();
      this.#switchTo(counts.documents > 1 ? "counts" : "text");
    } else if (row) {
      this.#choose(this.counts.current(row) ?? row, position, false);
    }
  }

  #choose(row, start, scroll) {
    this.counts.mark(row);
    this.documents.choose(row.key);
    const senses = this.counts.senses(row.key);
    const marks = this.documents.marks(row.key);
    const counted = senses.length > 1 ? marks.filter((mark) => senseOf(mark, senses) === row) : marks;
    this.evidence.show(row, counted, start, scroll);
  }

  #chooseInText(node) {
    if (!node || !getSelection().isCollapsed) return;
    const [key] = node.dataset.keys.split(" ");
    const isReference = matchOf(node, key) === "reference";
    const senses = this.counts.senses(key);
    const row = this.counts.row(key, isReference) ?? this.counts.row(key, !isReference);
    if (row) this.#choose(senses.length > 1 ? senseOf(node, senses) : row, node, false);
  }

  #switchTo(pane) {
    const focused = document.activeElement;
    const isNarrow = this.tabs.offsetParent !== null;
    const isOther = this.root.dataset.pane !== pane;
    this.root.dataset.pane = pane;
    for (const tab of this.tabs.children) tab.ariaPressed = tab.value === pane;
    if (!isNarrow || !isOther || !this.mark) return;
    this.evidence.step(0); // a pane cannot scroll while it is hidden
    if (this.root.contains(focused) && !focused.offsetParent) this.tabs.querySelector(`[value=${pane}]`).focus();
  }

  #press(event) {
    if (event.key === "Escape") this.documents.point(null);
    if (!isShortcut(event) || !this.root.offsetParent) return;
    const action = {
      "/": () => {
        this.#switchTo("counts");
        this.counts.search.focus();
        this.counts.search.select();
      },
      n: () => this.evidence.step(1),
      p: () => this.evidence.step(-1),
      c: () => this.evidence.correct(),
    }[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
