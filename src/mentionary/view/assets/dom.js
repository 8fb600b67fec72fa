// Helpers for elements, numbers and keys, which the page and the report share.

// Make an element. `properties` is an object, or a string of CSS classes. A child that is a string
// only ever becomes a text node.
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  if (typeof properties === "string") made.className = properties;
  else Object.assign(made, properties);
  return made;
}

// The <select> elements below a node, by their names.
export function selectsIn(node) {
  const selects = {};
  for (const select of node.querySelectorAll("select")) selects[select.name] = select;
  return selects;
}

export function selectOption(label, value, isSelected = false) {
  return new Option(label, value, false, isSelected);
}

export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

const NUMBERS = new Intl.NumberFormat("en");
const PERCENTS = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

export const percent = (share) => PERCENTS.format(share);
export const number = (count) => NUMBERS.format(count);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Whether a key press is a shortcut, and not typing or a command to the browser.
export function isShortcut(event) {
  const isTyping = event.target.matches("input, textarea, select");
  const isCommand = event.ctrlKey || event.metaKey || event.altKey;
  return !isTyping && !isCommand && !document.querySelector("dialog[open]");
}

// Scroll a pane so that a target is in sight. Unlike scrollIntoView, this leaves the page where it
// is. A heading may cover the top `covered` pixels of the pane.
export function reveal(pane, target, covered = 48) {
  const frame = pane.getBoundingClientRect();
  const box = target.getBoundingClientRect();
  if (box.top < frame.top + covered || box.bottom > frame.bottom - 8) {
    pane.scrollTop += box.top - frame.top - frame.height / 3;
  }
}
