// A place is some words of a passage: `{passage, start, end}`, counted in UTF-16 code units.
// The server counts code points from the start of the document, which `offsets` gives.
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const MAX_PLACES = 200; // of typed words, in one passage

export const wordsAt = ({ passage, start, end }) => passage.textContent.slice(start, end);
export const isOverlap = (a, b) => a.passage === b.passage && a.start < b.end && b.start < a.end;

// How much of a passage's text stands before a point in the DOM.
function lengthBefore(passage, node, offset) {
  const range = new Range();
  range.setStart(passage, 0);
  range.setEnd(node, offset);
  return range.toString().length;
}

// A mark that lies over another stands below the text, and is its own passage.
export function placeOfMark(mark) {
  const passage = mark.closest(".passage") ?? mark;
  const start = lengthBefore(passage, mark, 0);
  return { passage, start, end: start + mark.textContent.length };
}

// The selected words within the passage where they start, without the space around them, or null.
export function placeOfSelection() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const inside = startContainer instanceof Element ? startContainer : startContainer.parentElement;
  const passage = inside.closest(".correctable .passage");
  if (!passage) return null;
  const start = lengthBefore(passage, startContainer, startOffset);
  const end = passage.contains(endContainer)
    ? lengthBefore(passage, endContainer, endOffset)
    : undefined;
  const words = passage.textContent.slice(start, end);
  if (!words.trim()) return null;
  return { passage, start: start + words.search(/\S/), end: start + words.trimEnd().length };
}

// Where some typed words stand in these passages. Parts of words count only if no whole ones do.
export function placesOfWords(words, passages) {
  if (!words.trim()) return [];
  const escaped = words.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = escaped.replace(/\s+/g, "\\s+");
  const wholeWords = placesOfPattern(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, passages);
  return wholeWords.length ? wholeWords : placesOfPattern(pattern, passages);
}

function placesOfPattern(pattern, passages) {
  const places = [];
  for (const passage of passages) {
    const matches = [...passage.textContent.matchAll(new RegExp(pattern, "giu"))];
    for (const match of matches.slice(0, MAX_PLACES)) {
      places.push({ passage, start: match.index, end: match.index + match[0].length });
    }
  }
  return places;
}

// The offset past any space, going forward (1) or back (-1) from an offset.
function pastSpace(text, from, direction) {
  let offset = from;
  while (/\s/.test(text[direction > 0 ? offset : offset - 1] ?? "")) offset += direction;
  return offset;
}

// The offset past the next word or mark, or undefined at the edge of the text.
function pastWord(text, from, direction) {
  const word = WORDS.segment(text).containing(direction > 0 ? from : from - 1);
  if (!word) return undefined;
  return direction > 0 ? word.index + word.segment.length : word.index;
}

// The place with its "start" or its "end" a word later (1) or earlier (-1), if that leaves a word.
export function moved(place, edge, direction) {
  const text = place.passage.textContent;
  const grows = edge === "end" ? direction > 0 : direction < 0;
  let offset = place[edge];
  if (grows) {
    offset = pastSpace(text, offset, direction);
    offset = pastWord(text, offset, direction);
  } else {
    offset = pastWord(text, offset, direction);
    offset = pastSpace(text, offset, direction);
  }
  const other = { ...place, [edge]: offset };
  return other.start < other.end ? other : place;
}

// The start and the end of a place as the server counts them.
export function offsets({ passage, start, end }) {
  const passageStart = Number(passage.dataset.start);
  const codePointsBefore = (offset) => [...passage.textContent.slice(0, offset)].length;
  return [passageStart + codePointsBefore(start), passageStart + codePointsBefore(end)];
}
