// Reads the marks of the documents as data.
//
// A source is a document: its `node`, its `mentions`, its `columns` with a list of values each, and
// its `dates` with a reading for each order. A mention has its `node`, its `source`, the `keys` of
// the rows that count it, its `matches` to them, and its `type`, `assertion` and `sentence`.
const sourcesByArticle = new WeakMap();
const mentionsByMark = new WeakMap();

// The items of an attribute that holds a list, which may be absent.
export const itemsOf = (attribute) => attribute?.split(" ") ?? [];

// A mention that was not judged counts as present.
export const isPresent = ({ assertion }) => !assertion || assertion === "present";

// The text of a mark, without the label that follows it.
export const markedText = (mark) => mark.firstChild.data;

// The mention of a mark whose article has been read.
export const mentionOf = (mark) => mentionsByMark.get(mark);

// How a mention is linked to the row with this key: "exact", "variant", and so on, or "".
export const matchOf = (mention, key) => mention.matches[mention.keys.indexOf(key)] ?? "";

// The source of an article. Each article is read only once.
export function readArticle(article) {
  if (sourcesByArticle.has(article)) return sourcesByArticle.get(article);
  const source = {
    node: article,
    columns: readMap(article, "data-columns"),
    dates: readMap(article, "data-dates"),
    mentions: [],
  };
  for (const node of article.getElementsByTagName("mark")) {
    const mention = {
      node,
      source,
      keys: itemsOf(node.getAttribute("data-keys")),
      matches: itemsOf(node.getAttribute("data-match")),
      type: node.getAttribute("data-type") ?? "",
      assertion: node.getAttribute("data-assertion") ?? "",
      sentence: node.getAttribute("data-sentence"),
    };
    source.mentions.push(mention);
    mentionsByMark.set(node, mention);
  }
  sourcesByArticle.set(article, source);
  return source;
}

function readMap(article, attribute) {
  const parsed = JSON.parse(article.getAttribute(attribute) ?? "{}");
  return new Map(Object.entries(parsed));
}

// In how many documents some mentions stand.
export function documentCount(mentions) {
  return new Set(mentions.map((mention) => mention.source)).size;
}

// Add a value to the list that a map has under a key.
export function addTo(map, key, value) {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}
