// The view that tags pasted text and dropped files, and corrects what it shows.
import { counted, element, isShortcut, number } from "../view/dom.js";
import { Viewer } from "../view/viewer.js";
import { $, attempt, call, complain, get } from "./common.js";
import { decide, refresh, state, undo } from "./decisions.js";
import { askHowToRead, asUpload, droppedFiles } from "./files.js";
import { pick } from "./picker.js";

const PASTED = "Pasted text";
const POLL_MILLISECONDS = 300;
const viewer = new Viewer($("results"), corrector);
let server = null;
let shown = null; // the id and version of the results, and the upload if this page still has it
let tagging = null; // aborts the upload in hand
let following = Promise.resolve();
let isCatchUpDue = false;

async function connect() {
  if (!state.queue) await refresh();
  server ??= await get("page/start");
  if (state.queue.is_dialogue) $("text").placeholder = "Paste turns (Ines: I sent it.), or drop files or a folder.";
}

// Show what this tab had before a reload, or else the text that the server was started with.
export async function restore() {
  $("text").value ||= sessionStorage.text ?? "";
  await connect();
  if (!shown && !server.id) showNotes(server.warnings, server.notes, null);
  const { id, name } = JSON.parse(sessionStorage.shown ?? "{}");
  const fetched = (id) => get("page/view", { id });
  const results = id && (await fetched(id).catch((error) => error.status === 404 ? null : Promise.reject(error)));
  if (shown || tagging) return;
  if (results) return show(results, null);
  if (name === PASTED && $("text").value.trim()) return tagPasted();
  if (server.id) {
    const start = await fetched(server.id);
    if (!shown && !tagging) show(start, null);
  }
  if (!id) return;
  sessionStorage.removeItem("shown");
  throw new Error(`The server no longer holds ${name}. Drop it again.`);
}

// Show how far the upload with this id has come, if that takes more than a moment.
async function reportProgress(id, signal) {
  for (let progress = {}; ; progress = await get("page/progress", { id }).catch(() => ({}))) {
    if (tagging?.signal !== signal) return;
    const { done, total, share = 0 } = progress;
    const amount = total > 1 ? `${number(done)} of ${counted(total, "document")}` : `about ${Math.round(100 * share)}%`;
    $("status").textContent = total ? `Tagging: ${amount}` : "Reading…";
    $("share").value = share;
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    if (tagging?.signal === signal) $("busy").hidden = false;
  }
}

// What is on show stays until other results have come.
async function tag(upload) {
  tagging?.abort();
  const { signal } = (tagging = new AbortController());
  const id = crypto.getRandomValues(new Uint32Array(3)).join("_");
  const options = Object.entries(upload.options).flatMap(([name, values]) => values.map((value) => [name, value]));
  const query = new URLSearchParams([["name", upload.name], ["id", id], ["many", upload.many], ...options]);
  const send = async () => (await call(`page/view?${query}`, { method: "POST", body: upload.body, signal })).json();
  const finish = () => {
    if (tagging?.signal === signal) [tagging, $("busy").hidden] = [null, true];
  };
  reportProgress(id, signal);
  try {
    show(await send().finally(finish), upload);
  } catch (error) {
    if (signal.aborted) return;
    if (!Object.keys(error.choose ?? {}).length) throw error;
    const other = await askHowToRead(upload, error.choose, server.formats, error.message);
    if (!other) throw error;
    await tag(other);
  }
}

function show(results, upload) {
  const { id, name, version, warnings, notes } = results;
  shown = { id, version, upload };
  if (id !== server.id) sessionStorage.shown = JSON.stringify({ id, name });
  showNotes(warnings, notes.length ? notes : [name], upload);
  $("reread").hidden = !upload;
  $("welcome").hidden = true;
  $("results").hidden = false;
  viewer.documents.list.innerHTML = results.html; // the server's renderer has escaped it
  viewer.show(results.counts, true);
  follow();
}

function showNotes(warnings, notes, upload) {
  const line = (className) => (said) => {
    const { detail = said, choose = {} } = said;
    const button = element("button", { className: "quiet", onclick: () => reread(choose) }, "Read it otherwise");
    return element("li", className, detail, upload && Object.keys(choose).length ? button : "");
  };
  $("notes").replaceChildren(...warnings.map(line("warning")), ...notes.map(line("")));
  $("notes").hidden = !$("notes").children.length;
}

// Take in what decisions have changed, in this tab or another.
export function follow() {
  if (!isCatchUpDue) following = following.then(catchUp).catch(complain);
  isCatchUpDue = true;
}

async function catchUp() {
  isCatchUpDue = false;
  const before = shown;
  if (!before || $("tag-view").hidden) return;
  const changes = await get("page/view", { id: before.id, since: before.version }).catch((error) => {
    if (error.status !== 404 || !before.upload) throw error;
    if (shown === before && !tagging) return tag(before.upload); // the server has been restarted
  });
  if (shown !== before || !changes) return;
  $("stale").hidden = !changes.stale;
  $("stale").textContent = `Looking for further mentions in ${counted(changes.stale, "document")}…`;
  if (changes.stale) follow();
  if (!changes.counts) return;
  before.version = changes.version;
  const articles = viewer.documents.list.querySelectorAll("article");
  for (const [at, html] of Object.entries(changes.articles)) articles[at].outerHTML = html;
  viewer.show(changes.counts, false);
}

// A pronoun has no one meaning, and the people of a conversation are corrected in its cast.
function corrector(row) {
  if (row.kind === "references" || (state.queue.is_dialogue && row.type === "Person")) return null;
  return (group) => attempt(() => correct(row, group));
}

async function correct(row, { name, match, marks }) {
  const earlier = await get("page/decision", { name });
  const entry = row.id === null ? null : { id: row.id, name: row.name, type: row.type };
  const now = entry ? `linked to ${entry.name}${match && ` (${match})`}` : `found as a new ${row.type}`;
  const about = `It is ${now} ${counted(marks.length, "time")}. Your answer holds for every mention, also in capitals or the plural.`;
  const suggested = entry && match !== "exact" ? [entry] : [];
  const answer = await pick(name, about, suggested, { type: row.type, types: state.queue.types, entry, earlier });
  if (!answer) return;
  $("done").hidden = true;
  if (answer.action === "undo") return undo(earlier);
  const made = await decide({ name, replaces: earlier?.stamp, ...answer });
  $("done").hidden = false;
  $("done").firstElementChild.textContent = `“${made.name}” is now ${made.outcome}.`;
  $("take-back").onclick = () => attempt(() => undo(made).finally(() => ($("done").hidden = true)));
}

function reread(choose) {
  return attempt(async () => {
    const other = await askHowToRead(shown.upload, { format: [], encoding: [], ...choose }, server.formats);
    if (other) await tag(other);
  });
}

async function tagPasted() {
  if (!$("text").value.trim()) throw new Error("The box is empty. Paste some text into it, or drop a file.");
  await tagFiles([[PASTED, new Blob([$("text").value])]]);
}

async function tagFiles(files) {
  location.hash = "#tag";
  await connect();
  await tag(await asUpload(await files, server.bytes));
}

state.listeners.push(follow);
$("tag-form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(tagPasted);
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
