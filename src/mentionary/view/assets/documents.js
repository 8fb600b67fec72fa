// The marked text, a page of documents at a time, and what pointing at a mention shows.
import { clamp, element, number, reveal } from "./dom.js";
import { addTo, itemsOf, readArticle } from "./mentions.js";

// The lines of a mark's tooltip, which the card takes over from the browser.
export const details = (mark) => (mark.dataset.about ?? mark.title).split("\n");

export class Documents {
  sources = []; // each document, as `readArticle` gives it
  #pager = element("header", "pager");
  #card = element("div", { className: "card", role: "tooltip", hidden: true });
  #byKey = new Map(); // the marks and the speakers' names
  #nodesWithClass = { lit: [], chosen: [], current: [] };
  #pages = [];
  #page = 0;

  // `list` holds the pages that `view.report.pages_html` writes.
  constructor(list) {
    this.list = Object.assign(list, { tabIndex: 0, role: "region", ariaLabel: "Documents" });
    this.node = element("div", "text", this.#pager, list);
    document.body.append(this.#card);
    list.addEventListener("scroll", () => this.#hideCard(), { passive: true });
    // The browser's own search has found words on a hidden page.
    list.addEventListener("beforematch", ({ target }) => this.#turnTo(this.#pages.indexOf(target)));
  }

  // Call this once the documents have changed. Unless `isNew`, the page stays.
  index(isNew) {
    this.sources = [...this.list.querySelectorAll(":scope > .page > article")].map(readArticle);
    this.#byKey = new Map();
    for (const source of this.sources) {
      for (const { node, keys } of source.mentions) {
        for (const key of keys) addTo(this.#byKey, key, node);
      }
    }
    for (const name of this.list.querySelectorAll("b[data-keys], h3[data-keys]"))
      addTo(this.#byKey, name.dataset.keys, name);
    this.point(null);
    if (!isNew) return;
    this.#pages = [...this.list.children];
    this.#page = 0;
    this.#turnTo(0);
  }

  // The articles of the page that is on show.
  get inSight() {
    return [...(this.#pages[this.#page]?.children ?? [])];
  }

  // Light up all that stands for what the pointer is on.
  point(node) {
    this.#moveClass("lit", node ? this.#nodesOf(itemsOf(node.dataset.keys)) : []);
    this.#card.hidden = node?.localName !== "mark";
    if (!this.#card.hidden) this.#showCard(node);
  }

  // Outline all that stands for the rows with these keys.
  choose(keys) {
    this.#moveClass("chosen", this.#nodesOf(keys));
  }

  // Outline the mention that the user is at, or with null none.
  visit(mark, { scroll }) {
    this.#moveClass("current", mark ? [mark] : []);
    if (!mark || !scroll) return;
    const page = this.#pages.indexOf(mark.closest(".page"));
    if (page !== this.#page) this.#turnTo(page);
    reveal(this.list, mark);
    // The passages around it get their true heights only once they are drawn.
    const revealAgain = () => {
      if (mark.classList.contains("current")) reveal(this.list, mark);
    };
    requestAnimationFrame(() => requestAnimationFrame(revealAgain));
  }

  #nodesOf(keys) {
    return keys.flatMap((key) => this.#byKey.get(key) ?? []);
  }

  // Give a CSS class to these nodes, and take it from all others.
  #moveClass(name, nodes) {
    for (const node of this.#nodesWithClass[name]) node.classList.remove(name);
    for (const node of nodes) node.classList.add(name);
    this.#nodesWithClass[name] = nodes;
  }

  #turnTo(page) {
    this.#pages[this.#page]?.setAttribute("hidden", "until-found");
    this.#page = page;
    this.#pages[page]?.removeAttribute("hidden");
    this.list.scrollTop = 0;
    this.#pager.hidden = this.#pages.length < 2;
    if (!this.#pager.hidden) this.#drawPager();
  }

  #drawPager() {
    const numberOf = (article) => number(Number(article.dataset.number) + 1);
    const first = numberOf(this.#pages[this.#page].firstElementChild);
    const last = numberOf(this.#pages[this.#page].lastElementChild);
    const total = numberOf(this.#pages.at(-1).lastElementChild);
    const range = first === last ? `Document ${first}` : `Documents ${first} to ${last}`;

    const focusedLabel = this.#pager.contains(document.activeElement)
      ? document.activeElement.ariaLabel
      : null;
    const buttons = [
      this.#pagerButton("Earlier documents", "‹", -1),
      this.#pagerButton("Later documents", "›", 1),
    ];
    this.#pager.replaceChildren(element("span", "", `${range} of ${total}`), ...buttons);
    buttons.find((button) => button.ariaLabel === focusedLabel)?.focus();
  }

  #pagerButton(label, sign, step) {
    const count = this.#pages.length;
    const onclick = () => this.#turnTo((this.#page + step + count) % count);
    return element("button", { className: "quiet", ariaLabel: label, onclick }, sign);
  }

  #hideCard() {
    this.#card.hidden = true;
  }

  #showCard(mark) {
    const card = this.#card;
    const [first, ...rest] = details(mark);
    mark.dataset.about ??= mark.title;
    mark.removeAttribute("title");
    card.replaceChildren(element("b", "", first), rest.join("\n"));

    const gap = 8; // pixels, to the mark and to the edge of the window
    const { left, top, bottom } = mark.getBoundingClientRect();
    const fitsBelow = bottom + card.offsetHeight + 2 * gap < innerHeight;
    card.style.left = `${clamp(left, gap, innerWidth - card.offsetWidth - gap)}px`;
    card.style.top = `${fitsBelow ? bottom + gap : top - card.offsetHeight - gap}px`;
  }
}
