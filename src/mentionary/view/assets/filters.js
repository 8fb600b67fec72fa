// The filters by assertion and by the documents' columns.
import { element, number, selectOption, selectsIn } from "./dom.js";
import { grouped, groupings, groupName } from "./groups.js";

const FILTERS_HTML = `
  <div class="filters">
    <select name="assertion" aria-label="Assertion">
      <option value="">Any assertion</option>
      <option value="present">Present</option>
      <option value="negated">Negated</option>
      <option value="possible">Possible</option>
    </select>
    <select name="column" aria-label="Filter by a column"></select>
    <select name="value" aria-label="Its value" hidden></select>
  </div>
  <div class="chips"></div>`;

export class Filters {
  node = element("div", { innerHTML: FILTERS_HTML });
  groupings = [];
  #selects = selectsIn(this.node);
  #chips = this.node.querySelector(".chips");
  #sources = [];
  #labels = []; // of the values on offer
  #chosen = new Map(); // a label by the title of its grouping

  // `changed` is called after the user has changed a filter.
  constructor(changed) {
    const { assertion, column, value } = this.#selects;
    this.changed = changed;
    assertion.onchange = changed;
    column.onchange = () => this.#offerValues();
    value.onchange = () => this.#choose(column.value, this.#labels[value.value]);
  }

  // The filters, as `Figures` takes them.
  get values() {
    const active = this.groupings.filter(({ title }) => this.#chosen.has(title));
    const groups = active.map((grouping) => [grouping, this.#chosen.get(grouping.title)]);
    return { groups, assertion: this.#selects.assertion.value };
  }

  // Unless `isNew`, these are the documents on show with other mentions, and the filters stay.
  show(columns, sources, isNew) {
    const { assertion, column } = this.#selects;
    this.#sources = sources;
    if (isNew) {
      this.groupings = groupings(columns, sources);
      const options = this.groupings.map(({ title }) => selectOption(title, title));
      column.replaceChildren(selectOption("Filter by…", ""), ...options);
      column.hidden = !options.length;
      assertion.value = "";
      this.#chosen.clear();
      this.#offerValues();
      this.#chips.replaceChildren();
    }
    const hasAssertions = sources.some(({ mentions }) =>
      mentions.some((mention) => mention.assertion),
    );
    assertion.hidden = !assertion.value && !hasAssertions;
  }

  #offerValues() {
    const { column, value } = this.#selects;
    const grouping = this.groupings.find(({ title }) => title === column.value);
    this.#labels = [];
    value.replaceChildren(selectOption("All", ""));
    value.hidden = !grouping;
    if (!grouping) return;
    for (const [label, sources] of grouped(this.#sources, grouping)) {
      if (!sources.length) continue;
      const text = `${groupName(label)} (${number(sources.length)})`;
      const isChosen = label === this.#chosen.get(column.value);
      value.add(selectOption(text, this.#labels.length, isChosen));
      this.#labels.push(label);
    }
  }

  // Set the filter on the grouping with this title. Without a label, the filter goes.
  #choose(title, label) {
    if (label === undefined) this.#chosen.delete(title);
    else this.#chosen.set(title, label);
    const chips = Array.from(this.#chosen.keys(), (chosenTitle) => this.#chip(chosenTitle));
    this.#chips.replaceChildren(...chips);
    this.changed();
  }

  #chip(title) {
    const text = `${title} = ${groupName(this.#chosen.get(title))}`;
    const onclick = () => {
      this.#choose(title, undefined);
      this.#offerValues();
      this.#selects.column.focus();
    };
    return element(
      "button",
      { className: "chip", ariaLabel: `Remove the filter ${text}`, onclick },
      text,
    );
  }
}
