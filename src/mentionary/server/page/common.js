// Calls to the server, its token, dialogs and errors.
import { download } from "../view/dom.js";

export const $ = (id) => document.getElementById(id);

// Put a text in an element, and hide the element if there is none.
export function showText(node, text) {
  node.textContent = text;
  node.hidden = !text;
}

let pendingLogin = null; // resolves when the dialog that asks for the token has closed
let isLoginDeclined = false;

// The token of a link lasts for one run of the server, and all tabs share it. A typed one may be
// the user's lasting secret, and so stays in its tab.
const currentToken = () => sessionStorage.token ?? localStorage.token;

// Keep the token of a link, and return whether it had one.
function takeTokenFromLink(link) {
  const token = /[?&]token=([\w-]+)/.exec(link)?.[1];
  if (!token) return false;
  sessionStorage.removeItem("token");
  localStorage.token = token;
  return true;
}

// Whether the page may call the server by itself, or would only bring up a dialog again.
export const mayCall = () => !pendingLogin && !isLoginDeclined;

// Fetch a path, and ask for the token until the server takes it. Resolves to the response. It
// throws an error with the server's `status`, and with whatever else the server said.
export async function call(path, options = {}) {
  while (true) {
    const token = currentToken();
    const response = await fetchWithToken(path, options, token);
    if (response.ok) return response;
    if (response.status !== 401) throw await errorOf(response);
    const hasNewerToken = token !== currentToken();
    if (pendingLogin || !hasNewerToken) await logIn();
  }
}

async function fetchWithToken(path, options, token) {
  const headers = { ...options.headers };
  if (token) headers.Authorization = `Bearer ${token}`;
  try {
    return await fetch(path, { ...options, headers });
  } catch {
    options.signal?.throwIfAborted();
    throw new Error("The server does not answer. Check that it is still running.");
  }
}

async function errorOf(response) {
  const { detail, ...more } = await response.json().catch(() => ({ detail: response.statusText }));
  return Object.assign(new Error(detail), more, { status: response.status });
}

// Calls that are refused together share one dialog.
function logIn() {
  pendingLogin ??= askForToken().finally(() => {
    pendingLogin = null;
  });
  return pendingLogin;
}

export async function get(path, query = {}) {
  const response = await call(`${path}?${new URLSearchParams(query)}`);
  return response.json();
}

export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await call(path, { method: "POST", headers, body: JSON.stringify(body) });
  return response.json();
}

// Save what a route gives as a file of this name.
export function save(name, path) {
  return attempt(async () => {
    const response = await call(path);
    download(name, await response.blob());
  });
}

// Show a dialog, and resolve to the value of the button that closes it, or to "".
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

// Show an error until it is closed, or until this is called with none.
export function complain(error) {
  $("problem").hidden = !error;
  $("problem").firstElementChild.textContent = error?.message ?? "";
}

// Run what the user asked for, and show what goes wrong in it.
export async function attempt(work) {
  complain();
  try {
    await work();
  } catch (error) {
    complain(error);
  }
}

function whyTokenIsNeeded() {
  if (sessionStorage.token) return "That is not the server's token";
  if (localStorage.token) return "The server has been restarted";
  return "This server needs its token";
}

async function askForToken() {
  $("login-title").textContent = whyTokenIsNeeded();
  sessionStorage.removeItem("token");
  $("token").value = "";
  isLoginDeclined = !(await ask($("login")));
  if (isLoginDeclined) throw new Error("This server needs its token. Try again to enter it.");
  const typed = $("token").value.trim();
  if (typed && !takeTokenFromLink(typed)) sessionStorage.token = typed;
}

// The token should not stay in the address bar.
if (takeTokenFromLink(location.search))
  history.replaceState(null, "", location.pathname + location.hash);
addEventListener("storage", ({ key, newValue }) => {
  if (key !== "token" || !newValue) return;
  isLoginDeclined = false;
  $("token").value = "";
  $("login").close("continue"); // the new link was opened in another tab
});

// By the second click of a double click, a button stands for something that the user has not seen.
function ignoreSecondClick(event) {
  const isSecondClick = event.detail >= 2 && event.target.closest("button");
  const isMeantToRepeat = event.target.closest(".steps, .pager, .edges");
  if (!isSecondClick || isMeantToRepeat) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("click", ignoreSecondClick, { capture: true });

for (const message of [$("problem"), $("done")]) {
  message.lastElementChild.addEventListener("click", () => {
    message.hidden = true;
  });
}
