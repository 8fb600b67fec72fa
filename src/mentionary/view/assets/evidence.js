// The mentions behind one count, in context and grouped by assertion and spelling.
import { describe } from "./counts.js";
import { details } from "./documents.js";
import { clamp, counted, element, number, reveal } from "./dom.js";
import { documentCount, isPresent, markedText, matchOf } from "./mentions.js";

const CONTEXT = 100; // characters on each side
const QUOTES_AT_FIRST = 60; // with more, each spelling shows only its first few
const QUOTES_AROUND = 10; // on each side of one that is stepped to
const QUOTES_ON_REQUEST = 200;
const BAR_HTML = `
  <div class="title"><h2></h2><small></small></div>
  <div class="steps">
    <button class="previous" aria-keyshortcuts="P">Previous</button>
    <span class="position" role="status"></span>
    <button class="next" aria-keyshortcuts="N">Next</button>
    <button class="edit" aria-keyshortcuts="C">Correct</button>
  </div>
  <p class="about" tabindex="0"></p>`;

const spelling = (mark) => markedText(mark).replace(/\s+/g, " ");

// Whole words from the text before a mark. A cut leaves no part of a word, and no half of an emoji.
function contextBefore(mark) {
  let text = "";
  for (
    let node = mark.previousSibling;
    node && text.length <= CONTEXT;
    node = node.previousSibling
  ) {
    text = node.textContent.slice(-2 * CONTEXT) + text;
  }
  if (text.length <= CONTEXT) return text;
  return `…${text.slice(-CONTEXT).replace(/^(\S{0,20}\s|[\udc00-\udfff])/, "")}`;
}

// Whole words from the text after a mark.
function contextAfter(mark) {
  let text = "";
  for (let node = mark.nextSibling; node && text.length <= CONTEXT; node = node.nextSibling) {
    text += node.textContent.slice(0, 2 * CONTEXT);
  }
  if (text.length <= CONTEXT) return text;
  return `${text.slice(0, CONTEXT).replace(/(\s\S{0,20}|[\ud800-\udbff])$/, "")}…`;
}

// A mention in its context. One that is listed below the text, since it overlaps another, has none.
function quoteOf(mark) {
  const words = element("strong", "", spelling(mark));
  if (mark.parentNode.matches(".others")) return element("p", { dir: "auto" }, words);
  return element("p", { dir: "auto" }, contextBefore(mark), words, contextAfter(mark));
}

// The title of a mark's document, and in a conversation the speakers and the time of its turn.
function originOf(mark) {
  const parts = [mark.closest("article").firstElementChild];
  const turn = mark.closest(".turn");
  if (turn) parts.push(...turn.firstElementChild.children);
  return parts.map((node) => node.textContent).join(" · ");
}

// Group the mentions of the row with this key by assertion, match and spelling. What is present
// comes first, and then the commonest spelling.
function spellingGroups(mentions, rowKey) {
  const groups = new Map();
  for (const mention of mentions) {
    const name = spelling(mention.node);
    const match = matchOf(mention, rowKey);
    const assertion = isPresent(mention) ? "" : mention.assertion;
    const groupKey = `${assertion} ${match} ${name.toLowerCase()}`;
    if (!groups.has(groupKey)) groups.set(groupKey, { name, match, assertion, marks: [] });
    const group = groups.get(groupKey);
    group.marks.push(mention.node);
    if (name > group.name) group.name = name; // small letters, where the text has both
  }
  return [...groups.values()].sort(
    (a, b) => a.assertion.localeCompare(b.assertion) || b.marks.length - a.marks.length,
  );
}

export class Evidence {
  bar = element("header", { className: "bar", innerHTML: BAR_HTML });
  node = element("section", { className: "evidence pane", tabIndex: 0, ariaLabel: "Mentions" });
  row = null;
  #groups = []; // of each, only the marks from the index `from` up to `to` are drawn
  #marks = []; // of all groups, in order
  #position = 0;

  // `visit(mark, scroll, isClicked)` shows a mention in its text. `correct(mark)` starts a
  // correction, and is null where that cannot be done.
  constructor(visit, correct) {
    this.visit = visit;
    this.correct = correct;
    const editButton = this.bar.querySelector(".edit");
    editButton.hidden = !correct;
    editButton.onclick = () => correct(this.#currentMark);
    this.bar.querySelector(".previous").onclick = () => this.step(-1);
    this.bar.querySelector(".next").onclick = () => this.step(1);
    this.clear();
  }

  get position() {
    return this.#position;
  }

  get #currentMark() {
    return this.#marks[this.#position];
  }

  clear() {
    this.row = null;
    this.#marks = [];
    this.visit(null, false);
    this.#drawBar("Mentions", "", "");
    const hint = "Choose a count, or a mention in the text, to read all its mentions here.";
    this.node.replaceChildren(element("p", "hint", hint));
  }

  // List the mentions of a row, and go to `start`, which is a mention or a position.
  show(row, start, scroll) {
    if (row.place !== this.row?.place) this.node.scrollTop = 0;
    this.row = row;
    this.#list(row.mentions, row);
    const position = typeof start === "number" ? start : this.#marks.indexOf(start.node);
    this.#start(position, scroll);
  }

  // List only some mentions of the row. The `words` say which.
  narrow(mentions, words) {
    const onclick = () => this.show(this.row, 0, true);
    const chip = element(
      "button",
      { className: "chip", ariaLabel: `Show all, not only ${words}`, onclick },
      words,
    );
    this.#list(mentions, this.row, chip);
    this.node.scrollTop = 0;
    this.#start(0, true);
  }

  // Show a mention that no row counts.
  showAlone(mention) {
    this.row = null;
    const standIn = {
      name: spelling(mention.node),
      type: mention.type,
      id: null,
      parents: {},
      colour: "",
    };
    this.#list([mention], standIn);
    this.#start(0, false);
  }

  // Go some mentions forward or back. After the last comes the first.
  step(by) {
    const count = this.#marks.length;
    if (count) this.#goTo((this.#position + by + count) % count, true);
  }

  #list(mentions, row, chip = "") {
    this.#groups = spellingGroups(mentions, row.key);
    this.#marks = this.#groups.flatMap((group) => group.marks);
    let quotesPerGroup = QUOTES_AT_FIRST;
    if (this.#marks.length > QUOTES_AT_FIRST) {
      quotesPerGroup = Math.max(2, Math.floor(QUOTES_AT_FIRST / this.#groups.length / 2));
    }
    for (const group of this.#groups) {
      group.from = 0;
      group.to = quotesPerGroup;
    }

    const hadFocus = this.node.contains(document.activeElement);
    const note = `${describe(row)} · in ${counted(documentCount(mentions), "document")}`;
    this.#drawBar(row.name, note, row.colour);
    this.node.replaceChildren(chip, ...this.#groups.map((group) => this.#section(group)));
    if (hadFocus) this.node.focus({ preventScroll: true });
  }

  #start(position, scroll) {
    if (this.#marks.length) {
      this.#goTo(clamp(position, 0, this.#marks.length - 1), scroll);
    } else {
      this.node.append(element("p", "hint", "No mention is counted here."));
      this.visit(null, false);
    }
  }

  #drawBar(title, note, colour) {
    const isIdle = !this.#marks.length;
    this.bar.className = `bar ${colour}`;
    this.bar.classList.toggle("idle", isIdle);
    this.node.className = `evidence pane ${colour}`;
    this.bar.querySelector("h2").textContent = title;
    this.bar.querySelector("small").textContent = note;
    for (const part of this.bar.querySelectorAll(".position, .about")) part.textContent = "";
    for (const button of this.bar.querySelectorAll("button")) button.disabled = isIdle;
  }

  #section(group) {
    const { name, match, assertion, marks } = group;
    const title = element(
      "h3",
      "",
      element("bdi", "", name),
      element("span", "", number(marks.length)),
    );
    const heading = element("header", "", title);
    for (const label of [assertion, match]) {
      if (label) heading.append(element("span", `match ${label}`, label));
    }
    if (this.correct) {
      const onclick = () =>
        this.correct(marks.includes(this.#currentMark) ? this.#currentMark : marks[0]);
      heading.append(
        element(
          "button",
          { className: "correct", ariaLabel: `Correct ${name}`, onclick },
          "Correct",
        ),
      );
    }
    group.list = element("div", "");
    this.#drawQuotes(group, group.from, group.to);
    return element("section", "", heading, group.list);
  }

  // Draw only a run of a group's mentions, since there may be thousands.
  #drawQuotes(group, from, to) {
    group.from = Math.max(0, from);
    group.to = to;
    group.items = group.marks.slice(group.from, to).map((mark) => this.#item(mark));
    group.list.replaceChildren(element("ol", "", ...group.items));

    const moreButton = (label, newFrom, newTo) => {
      const onclick = () => {
        this.#drawQuotes(group, newFrom, newTo);
        this.#highlight({ mayDraw: false });
        this.node.focus({ preventScroll: true });
      };
      return element("button", { className: "quiet more", onclick }, `Show more of ${label}`);
    };
    const earlier = group.from;
    const later = group.marks.length - to;
    if (earlier > 0)
      group.list.prepend(moreButton(`${number(earlier)} earlier`, from - QUOTES_ON_REQUEST, to));
    if (later > 0)
      group.list.append(moreButton(`${number(later)} later`, from, to + QUOTES_ON_REQUEST));
  }

  #item(mark) {
    // On a phone these take the place of the counts, so a second tap on a count would land here.
    const onclick = ({ detail: clickCount }) => {
      if (clickCount < 2) this.#goTo(this.#marks.indexOf(mark), true, true);
    };
    return element("li", { onclick }, element("cite", "", originOf(mark)), quoteOf(mark));
  }

  #goTo(position, scroll, isClicked = false) {
    this.#position = position;
    const item = this.#highlight({ mayDraw: true });
    if (!isClicked) reveal(this.node, item);
    this.bar.querySelector(".position").textContent =
      `${number(position + 1)} of ${number(this.#marks.length)}`;
    this.visit(this.#currentMark, scroll, isClicked);
  }

  // Highlight the quote of the current mention, and return it. With `mayDraw`, it is drawn if need
  // be.
  #highlight({ mayDraw }) {
    const mark = this.#currentMark;
    const group = this.#groups.find(({ marks }) => marks.includes(mark));
    const index = group.marks.indexOf(mark);
    const isDrawn = group.from <= index && index < group.to;
    if (mayDraw && !isDrawn) this.#drawQuotes(group, index - QUOTES_AROUND, index + QUOTES_AROUND);

    this.node.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = group.items[index - group.from];
    item?.setAttribute("aria-current", "true");
    // The keyboard gets here what the pointer gets from the card.
    this.bar.querySelector(".about").textContent = details(mark).join("\n");
    return item;
  }
}
