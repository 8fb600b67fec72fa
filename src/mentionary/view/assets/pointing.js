// Pointing at a mention, a speaker or a count lights up all that share a key with it.
const card = document.body.appendChild(document.createElement("div"));
Object.assign(card, { className: "card", role: "tooltip", hidden: true });
let pointed = null;

function sharing(element, kind = "") {
  const selectors = element.dataset.keys.split(" ").map((key) => `${kind}[data-keys~="${key}"]`);
  return [...document.querySelectorAll(selectors.join())];
}

function point(element) {
  if (element === pointed) return;
  pointed = element;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (element) for (const other of sharing(element)) other.classList.add("lit");
  showCard();
}

function showCard() {
  card.hidden = pointed?.localName !== "mark" || !pointed.isConnected;
  if (card.hidden) return;
  // The card takes over from the browser's own tooltip.
  pointed.ariaDescription ??= pointed.title;
  pointed.removeAttribute("title");
  const [first, ...rest] = pointed.ariaDescription.split("\n");
  const heading = Object.assign(document.createElement("b"), { textContent: first });
  card.replaceChildren(heading, rest.join("\n"));
  const { left, top, bottom } = pointed.getBoundingClientRect();
  const fitsBelow = bottom + card.offsetHeight + 16 < innerHeight;
  card.style.left = `${Math.max(8, Math.min(left, innerWidth - card.offsetWidth - 8))}px`;
  card.style.top = `${fitsBelow ? bottom + 8 : top - card.offsetHeight - 8}px`;
}

// Each click on a count goes to the next of its mentions.
function visit(row) {
  const marks = sharing(row, "mark");
  row.visits = (row.visits ?? -1) + 1;
  marks[row.visits % marks.length]?.scrollIntoView({ block: "center" });
}

for (const name of ["pointerover", "focusin"]) {
  document.addEventListener(name, ({ target }) => point(target.closest("[data-keys]")));
}
document.addEventListener("scroll", showCard);
document.addEventListener("click", ({ target }) => {
  const row = target.closest("tr[data-keys]");
  if (row) visit(row);
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") point(null);
  if (key === "Enter" && target.matches("tr[data-keys]")) visit(target);
});
