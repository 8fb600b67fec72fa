// Groups of documents, as `--by` makes them: by a column's value, a date's period, or the speaker.
// A grouping is a column of `view.columns.Columns.data`. One of dates also has a `period`.
import { addTo } from "./mentions.js";

const NO_VALUE = "";
const MAX_DAYS = 92; // over a longer time, a bar for each day is too thin to read
const DAY_MILLISECONDS = 86_400_000;
const SHORTEST_MONTH_DAYS = 28;
// The name of the period that holds a date, which is written "2025-01-31" or "2025-01".
const PERIOD_NAMES = {
  day: (date) => (date.length === 10 ? date : NO_VALUE),
  month: (date) => date.slice(0, 7),
  quarter: (date) => `${date.slice(0, 4)}-Q${Math.ceil(date.slice(5, 7) / 3)}`,
  year: (date) => date.slice(0, 4),
};

export const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });
export const groupName = (label) => label || "(none)";

function speakersIn(node) {
  const names = Array.from(node.querySelectorAll(".who b"), (name) => name.textContent);
  return [...new Set(names)];
}

function dateOf(source, { name, order }) {
  return source.dates.get(name)?.[order];
}

// The labels of the groups that a document is in.
export function documentGroups(source, grouping) {
  if (grouping.period) {
    const date = dateOf(source, grouping);
    return [date ? PERIOD_NAMES[grouping.period](date) : NO_VALUE];
  }
  if (grouping.is_speaker) {
    const speakers = speakersIn(source.node);
    if (speakers.length) return speakers;
  }
  return source.columns.get(grouping.name) ?? [NO_VALUE];
}

// A mention is in the groups of its document. By speaker, it is only in those of its turn.
export function mentionGroups(mention, grouping) {
  const turn = grouping.is_speaker && mention.node.closest(".turn");
  return turn ? speakersIn(turn) : documentGroups(mention.source, grouping);
}

// The documents of each group by its label, in order. A period with no document is an empty group.
export function grouped(sources, grouping) {
  const groups = new Map();
  for (const source of sources) {
    for (const label of documentGroups(source, grouping)) addTo(groups, label, source);
  }
  if (grouping.period) {
    for (const day of daysSpanned(sources, grouping)) {
      const label = PERIOD_NAMES[grouping.period](day);
      if (!groups.has(label)) groups.set(label, []);
    }
  }
  const labels = [...groups.keys()].sort(compareLabels);
  return new Map(labels.map((label) => [label, groups.get(label)]));
}

// The documents without a value come last.
function compareLabels(a, b) {
  if (a === NO_VALUE) return 1;
  if (b === NO_VALUE) return -1;
  return NATURAL_ORDER.compare(a, b);
}

// Every way to group these documents, each with a `title` of its own.
export function groupings(columns, sources) {
  const all = [];
  for (const column of columns) {
    if (!column.order) {
      all.push(column);
      continue;
    }
    const [first, last] = timeSpanned(sources, column);
    const hasFewDays = last - first <= MAX_DAYS * DAY_MILLISECONDS;
    for (const period of Object.keys(PERIOD_NAMES)) {
      if (period !== "day" || hasFewDays)
        all.push({ ...column, period, title: `${column.title}: ${period}` });
    }
  }
  return all;
}

// The first and the last date in a column, in milliseconds.
function timeSpanned(sources, column) {
  const dates = sources.map((source) => dateOf(source, column)).filter(Boolean);
  dates.sort();
  return [Date.parse(dates[0]), Date.parse(dates.at(-1))];
}

// At least one day of each period between the first date and the last.
function* daysSpanned(sources, grouping) {
  const [first, last] = timeSpanned(sources, grouping);
  const stepDays = grouping.period === "day" ? 1 : SHORTEST_MONTH_DAYS;
  for (let time = first; time <= last; time += stepDays * DAY_MILLISECONDS) {
    yield new Date(time).toISOString().slice(0, 10);
  }
}
