// Calls to the server, dialogs and errors.
export const $ = (id) => document.getElementById(id);

let login = null;

// Resolves to the response. It throws an error with the server's `status` and, from a reader of
// files, what to `choose`.
export async function call(path, options = {}) {
  for (;;) {
    const { token } = sessionStorage;
    const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { ...options, headers }).catch(() => {
      options.signal?.throwIfAborted();
      throw new Error("The server does not answer. Check that it is still running.");
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const { detail, choose } = await response.json().catch(() => ({ detail: response.statusText }));
      throw Object.assign(new Error(detail), { status: response.status, choose });
    }
    // Calls that are refused together share one dialog.
    if (login || token === sessionStorage.token) await (login ??= askForToken().finally(() => (login = null)));
  }
}

export async function get(path, query = {}) {
  return (await call(`${path}?${new URLSearchParams(query)}`)).json();
}

export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await call(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

// Show a dialog, and resolve to the value of the button that closes it, or to "".
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

// Show an error until it is closed, or until this is called with none.
export function complain(error) {
  $("problem").hidden = !error;
  $("problem").firstElementChild.textContent = error?.message ?? "";
}

// Run what the user asked for, and show what goes wrong in it.
export async function attempt(work) {
  complain();
  await Promise.resolve().then(work).catch(complain);
}

async function askForToken() {
  $("login-title").textContent = sessionStorage.token ? "That is not the server's token" : "This server needs its token";
  sessionStorage.removeItem("token");
  $("token").value = "";
  if (!(await ask($("login")))) throw new Error("This server needs its token. Try again to enter it.");
  sessionStorage.token = $("token").value.trim();
}

for (const message of [$("problem"), $("done")]) {
  message.lastElementChild.addEventListener("click", () => (message.hidden = true));
}
