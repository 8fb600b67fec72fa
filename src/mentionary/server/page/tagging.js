// The view that tags pasted text and dropped files, and corrects what it shows.
import { counted, element, isShortcut, number } from "../view/dom.js";
import { readArticle } from "../view/mentions.js";
import { Viewer } from "../view/viewer.js";
import { $, attempt, call, complain, get, save, showText } from "./common.js";
import { makeCorrectable } from "./correcting.js";
import { events, forget, refresh, state, undo } from "./decisions.js";
import { askHowToRead, asUpload, droppedFiles } from "./files.js";

const PASTED = "Pasted text";
const POLL_MILLISECONDS = 300;
const correct = makeCorrectable(
  $("results"),
  () => ({ id: shown.id, articles: viewer.documents.inSight }),
  offerUndo,
);
const viewer = new Viewer($("results"), correct);
let server = null; // what "page/start" says: its starting text, the formats and the limit in bytes
let shown = null; // the id and version of the results, and the upload if this page still has it
let tagging = null; // aborts the upload in hand
let followCalls = 0; // so that a call of `follow` can tell that a later one has taken over

export const shownId = () => shown?.id ?? null;

async function connect() {
  if (!state.queue) await refresh();
  server ??= await get("page/start");
  if (state.queue.is_dialogue)
    $("text").placeholder = "Paste turns (Ines: I sent it.), or drop files or a folder.";
}

// Show what this tab had before a reload or a restart, or else the server's own text.
export async function restore(upload = null) {
  $("text").value ||= sessionStorage.text ?? "";
  await connect();
  if (!shown && !server.id) showNotes(server.warnings, server.notes, null);
  const { id, name } = JSON.parse(sessionStorage.shown ?? "{}");
  const results = id ? await heldResults(id) : null;
  if (shown || tagging) return; // the user has been quicker
  if (results) return show(results, null);
  if (upload) return tag(upload);
  if (name === PASTED && $("text").value.trim()) return tag(await asUpload(pasted(), server.bytes));
  $("results").hidden = true;
  if (server.id) await showStart();
  sessionStorage.removeItem("shown");
  if (id) throw new Error(`The server no longer holds ${name}. Drop it again.`);
}

// The results with this id, or null if the server no longer holds them.
async function heldResults(id) {
  try {
    return await get("page/view", { id });
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
}

async function showStart() {
  const before = shown;
  const start = await get("page/view", { id: server.id });
  if (shown === before && !tagging) show(start, null);
}

// The server has been restarted, or has let these results go.
function reopen() {
  const upload = shown?.upload;
  server = null;
  shown = null;
  return attempt(() => restore(upload));
}

// Show how far the upload with this id has come, if that takes more than a moment.
async function reportProgress(id, signal) {
  const isRunning = () => tagging?.signal === signal;
  let progress = {};
  while (isRunning()) {
    $("status").textContent = progressInWords(progress);
    $("share").value = progress.share ?? 0;
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    if (isRunning()) $("busy").hidden = false;
    progress = await get("page/progress", { id }).catch(() => ({}));
  }
}

function progressInWords({ done, total, share }) {
  if (!total) return "Reading…";
  if (total === 1) return `Tagging: about ${Math.round(100 * share)}%`;
  return `Tagging: ${number(done)} of ${counted(total, "document")}`;
}

// Tag an upload, and ask how to read it if need be. What is on show stays until the results come.
async function tag(upload) {
  tagging?.abort();
  tagging = new AbortController();
  const { signal } = tagging;
  try {
    show(await send(upload, signal), upload);
  } catch (error) {
    if (signal.aborted) return;
    const { choose = {}, file, tables, message } = error;
    if (!Object.keys(choose).length) throw error;
    const other = await askHowToRead({ ...upload, tables }, file, choose, server.formats, message);
    if (!other) throw error;
    await tag(other);
  }
}

// Resolves to the results of an upload, and shows its progress meanwhile.
async function send({ name, many, readings, body }, signal) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("_");
  const query = new URLSearchParams({ name, id, many, readings: JSON.stringify(readings) });
  reportProgress(id, signal);
  try {
    const response = await call(`page/view?${query}`, { method: "POST", body, signal });
    return await response.json();
  } finally {
    if (tagging?.signal === signal) {
      tagging = null;
      $("busy").hidden = true;
    }
  }
}

function show(results, upload) {
  const { id, name, version, warnings, notes, tables } = results;
  shown = { id, version, upload: upload && { ...upload, tables } };
  if (id === server.id) sessionStorage.removeItem("shown");
  else sessionStorage.shown = JSON.stringify({ id, name });
  const canGoBack = server.id && id !== server.id;
  showText($("back"), canGoBack ? `Back to ${server.name}` : "");
  $("report").hidden = false;
  $("add").hidden = false;
  showNotes(warnings, notes.length ? notes : [name], upload);
  $("reread").hidden = !upload;
  $("welcome").hidden = true;
  $("results").hidden = false;
  viewer.documents.list.innerHTML = results.html; // the server's renderer has escaped it
  viewer.show(results.counts, true);
  viewer.counts.sayTrust(results.trust);
  events.dispatchEvent(new Event("shown"));
  if (upload) refresh().catch(complain); // its new names wait for review
  follow();
}

function showNotes(warnings, notes, upload) {
  const warningLines = warnings.map((warning) => noteLine(warning, "warning", upload));
  const noteLines = notes.map((note) => noteLine(note, "", upload));
  $("notes").replaceChildren(...warningLines, ...noteLines);
  $("notes").hidden = !$("notes").children.length;
}

// A note is a string, or for an upload what `server.messages.for_the_page` gives.
function noteLine(note, className, upload) {
  if (typeof note === "string") return element("li", className, note);
  const line = element("li", className, note.detail);
  if (upload && Object.keys(note.choose).length) {
    const onclick = () => reread(note.choose);
    line.append(element("button", { className: "quiet", onclick }, "Read it otherwise"));
  }
  return line;
}

// Take in what has been changed, in this tab or another: first the documents in sight, then the
// others and the counts, and then what the model finds when it tags them again.
export async function follow() {
  const results = shown;
  followCalls += 1;
  const thisCall = followCalls;
  // In the review, answers come too fast to count after each.
  const isWanted = () => thisCall === followCalls && shown === results && $("review-view").hidden;
  if (!results || !isWanted()) return;
  try {
    const numbers = viewer.documents.inSight.map((article) => article.dataset.number);
    const range = { first: numbers[0], last: numbers.at(-1) };
    const inSight = await get("page/articles", {
      id: results.id,
      since: results.version,
      ...range,
    });
    if (!isWanted()) return;
    replaceArticles(inSight);

    let changes;
    do {
      changes = await get("page/view", { id: results.id, since: results.version });
      if (!isWanted()) return;
      takeChanges(changes);
    } while (changes.stale);
  } catch (error) {
    if (!isWanted()) return;
    if (error.status === 404) reopen();
    else complain(error);
  }
}

function takeChanges({ version, stale, trust, articles, counts }) {
  showText(
    $("stale"),
    stale ? `Looking for further mentions in ${counted(stale, "document")}…` : "",
  );
  viewer.counts.sayTrust(trust);
  if (trust) $("trust").textContent = trust;
  if (!counts) return;
  shown.version = version;
  replaceArticles(articles);
  viewer.show(counts, false);
}

function replaceArticles(changed) {
  const articles = viewer.documents.list.querySelectorAll("article");
  for (const [index, html] of Object.entries(changed)) articles[index].outerHTML = html;
  viewer.documents.inSight.forEach(readArticle);
}

function offerUndo(step) {
  $("done").hidden = false;
  $("done").firstElementChild.textContent = step.words;
  $("take-back").onclick = () => {
    $("done").hidden = true;
    forget(step);
    attempt(async () => undo(await step.made));
  };
}

function reread(choose) {
  return attempt(async () => {
    const [file = ""] = Object.keys(shown.upload.tables);
    const other = await askHowToRead(
      shown.upload,
      file,
      { format: [], encoding: [], ...choose },
      server.formats,
    );
    if (other) await tag(other);
  });
}

// The text in the box, as a list of one [path, file].
function pasted() {
  if (!$("text").value.trim())
    throw new Error("The box is empty. Paste some text into it, or drop a file.");
  return [[PASTED, new Blob([$("text").value])]];
}

// `files` is a list of [path, file], or the promise of one.
async function tagFiles(files) {
  location.hash = "#tag";
  await connect();
  await tag(await asUpload(await files, server.bytes));
}

events.addEventListener("change", follow);
events.addEventListener("restart", reopen);
addEventListener("hashchange", () => showText($("stale"), ""));
$("back").addEventListener("click", () => attempt(showStart));
$("add").addEventListener("click", () => correct(null));
$("report").addEventListener("click", () => save("report.html", `page/report?id=${shown.id}`));
$("tag-form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(() => tagFiles(pasted()));
});
$("text").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("tag-form").requestSubmit();
});
addEventListener("pagehide", () => {
  sessionStorage.removeItem("text"); // so that a text too long to store leaves no older one
  sessionStorage.text = $("text").value;
});
$("stop").addEventListener("click", () => tagging?.abort());
$("reread").addEventListener("click", () => reread({}));
$("open").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", ({ target }) => {
  const files = [...target.files].map((file) => [file.name, file]);
  target.value = "";
  if (files.length) attempt(() => tagFiles(files));
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("tag-form").classList.toggle("dropping", name === "dragover");
    if (name !== "drop") return;
    const files = droppedFiles(event.dataTransfer);
    attempt(() => tagFiles(files));
  });
}
document.addEventListener("keydown", (event) => {
  const isUndo = event.key.toLowerCase() === "u" && !event.repeat && isShortcut(event);
  if (isUndo && !$("done").hidden) $("take-back").click();
});
