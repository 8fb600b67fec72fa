// The figures of each row under the user's filters. Each keeps the mentions that it counts, so a
// click leads to exactly those. The formulas are those of `mentionary.analysis`.
import { documentGroups, grouped, mentionGroups } from "./groups.js";
import { addTo, documentCount, isPresent, matchOf } from "./mentions.js";

const Z_95 = 1.959964;

// The share that `hits` are of `size`, with its 95% score interval (Wilson 1927).
function shareOf(hits, size) {
  if (!size) return { share: null, low: null, high: null };
  const share = hits / size;
  const weight = Z_95 ** 2 / size;
  const centre = (share + weight / 2) / (1 + weight);
  const spread = Math.sqrt(weight * share * (1 - share) + weight ** 2 / 4) / (1 + weight);
  return { share, low: Math.max(centre - spread, 0), high: Math.min(centre + spread, 1) };
}

// The commonest type of a key's mentions in one document. As in the tally, the last by sort wins a
// tie.
function documentType(source, key) {
  const mentions = source.mentions.filter((mention) => mention.keys.includes(key));
  const counts = new Map();
  for (const { type } of mentions) counts.set(type, (counts.get(type) ?? 0) + 1);
  const highest = Math.max(...counts.values());
  const types = [...counts.keys()].sort();
  return types.findLast((type) => counts.get(type) === highest);
}

// A negated mention has no partner.
const canPair = (mention) => mention.assertion !== "negated";

// A row here is a tallied row with its `kind`, the `mentions` that pass the filters, its main
// `figure`, and its `place`, which identifies it from one count to the next.
export class Figures {
  #byKey = new Map(); // the mentions that pass the filters
  #speakerFilters;

  // `tallied` are the rows of `view.counts.counts_data`, and `sources` all documents. Of the
  // filters, `groups` are pairs of a grouping and a label, and `assertion` is one to keep, or "".
  constructor(tallied, sources, { groups, assertion }) {
    this.tallied = tallied;
    this.assertion = assertion;
    this.allDocuments = sources.length;
    this.#speakerFilters = groups.filter(([grouping]) => grouping.is_speaker);

    const isInGroups = (source) =>
      groups.every(([grouping, label]) => documentGroups(source, grouping).includes(label));
    this.sources = sources.filter(isInGroups);
    this.mentions = this.sources.flatMap((source) =>
      source.mentions.filter((mention) => this.#passes(mention)),
    );
    for (const mention of this.mentions) {
      for (const key of mention.keys) addTo(this.#byKey, key, mention);
    }

    this.rows = new Map();
    for (const row of [...this.#ownRows(), ...this.#totalRows()]) {
      if (row.mentions.length) this.rows.set(row.place, row);
    }
  }

  // The row that counts a mention under a key. For a speaker's name, give only the key.
  rowOf(key, mention) {
    const rows = [...this.rows.values()].filter((row) => row.key === key && row.kind !== "totals");
    return mention ? rows.find((row) => row.mentions.includes(mention)) : rows[0];
  }

  // For each group, its `size` and the share of its documents that have the row.
  trend(row, grouping) {
    const byGroup = new Map();
    for (const mention of this.#counted(row.mentions)) {
      for (const label of mentionGroups(mention, grouping)) addTo(byGroup, label, mention);
    }
    const groups = [];
    for (const [label, sources] of grouped(this.sources, grouping)) {
      const mentions = byGroup.get(label) ?? [];
      const documents = documentCount(mentions);
      const size = sources.length;
      groups.push({ label, mentions, documents, size, ...shareOf(documents, size) });
    }
    return groups;
  }

  // What shares a sentence with a row, in the most documents first.
  partners(row) {
    const own = row.mentions.filter(canPair);
    // What stands below a parent is no partner of it.
    const descendants = new Set(row.kind === "totals" ? own : []);
    const together = new Map(); // by a partner's key, the row's mentions beside it
    for (const mention of own) {
      const beside = this.#inSentenceOf(mention).filter((other) => !descendants.has(other));
      const keys = new Set(beside.flatMap((other) => other.keys));
      keys.delete(row.key);
      for (const key of keys) addTo(together, key, mention);
    }

    const names = new Map();
    for (const { key, name } of this.tallied) {
      if (!names.has(key)) names.set(key, name); // of a name's senses, the commonest
    }
    const ownShare = documentCount(own) / this.sources.length;
    const partners = [];
    for (const [key, mentions] of together) {
      const documents = documentCount(mentions);
      const byChance = ownShare * documentCount(this.#byKey.get(key).filter(canPair));
      partners.push({ name: names.get(key), mentions, documents, lift: documents / byChance });
    }
    return partners.sort((a, b) => b.documents - a.documents || b.lift - a.lift);
  }

  #passes(mention) {
    if (this.assertion === "present") {
      if (!isPresent(mention)) return false;
    } else if (this.assertion && mention.assertion !== this.assertion) {
      return false;
    }
    return this.#speakerFilters.every(([grouping, label]) =>
      mentionGroups(mention, grouping).includes(label),
    );
  }

  // Unless the user asks for an assertion, a figure and a trend count only what is present.
  #counted(mentions) {
    return this.assertion ? mentions : mentions.filter(isPresent);
  }

  #inSentenceOf({ source, sentence }) {
    return source.mentions.filter(
      (other) => other.sentence === sentence && canPair(other) && this.#passes(other),
    );
  }

  // An entity's names and its references are two rows, and a new name has one for each sense.
  *#ownRows() {
    const keysWithSenses = new Set(
      this.tallied.filter((row) => row.sense > 0).map((row) => row.key),
    );
    for (const row of this.tallied) {
      let mentions = this.#byKey.get(row.key) ?? [];
      if (keysWithSenses.has(row.key)) {
        mentions = mentions.filter(({ source }) =>
          row.document_types.includes(documentType(source, row.key)),
        );
      }
      const names = mentions.filter((mention) => matchOf(mention, row.key) !== "reference");
      const references = mentions.filter((mention) => matchOf(mention, row.key) === "reference");
      if (names.length) yield this.#row(row, row.kind, names);
      if (references.length) yield this.#row(row, "references", references);
    }
  }

  // A row for each parent, with all that stands below it.
  *#totalRows() {
    const children = new Map();
    for (const row of this.tallied) {
      for (const parent of Object.keys(row.parents)) addTo(children, parent, row.key);
    }
    for (const row of this.tallied.filter(({ key }) => children.has(key))) {
      const keys = new Set([row.key]);
      // The set grows during the loop, until it has every descendant.
      for (const key of keys) {
        for (const child of children.get(key) ?? []) keys.add(child);
      }
      const mentions = new Set([...keys].flatMap((key) => this.#byKey.get(key) ?? []));
      yield { ...this.#row(row, "totals", [...mentions]), keys: [...keys] };
    }
  }

  #row(tallied, kind, mentions) {
    const parts = { variant: 0, broader: 0, negated: 0, possible: 0 };
    for (const mention of mentions) {
      const match = matchOf(mention, tallied.key);
      if (match in parts) parts[match] += 1;
      if (mention.assertion in parts) parts[mention.assertion] += 1;
    }
    const counted = this.#counted(mentions);
    // In one document, every row would have the figure 1.
    const figure = this.allDocuments > 1 ? documentCount(counted) : counted.length;
    const place = `${tallied.key} ${tallied.sense} ${kind}`;
    return { ...tallied, ...parts, kind, place, keys: [tallied.key], mentions, figure };
  }
}
