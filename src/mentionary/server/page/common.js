// Elements, and calls to the server. Strings only ever become text nodes.
export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export async function call(path, options = {}) {
  for (;;) {
    const headers = { ...options.headers };
    if (sessionStorage.token) headers.Authorization = `Bearer ${sessionStorage.token}`;
    const response = await fetch(path, { ...options, headers }).catch(() => {
      throw new Error("The server does not answer. Check that it is still running.");
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const refusal = await response.json().catch(() => ({ detail: response.statusText }));
      throw new Error(refusal.detail);
    }
    await askForToken();
  }
}

export async function json(path, body) {
  const headers = { "Content-Type": "application/json" };
  const options = body && { method: "POST", headers, body: JSON.stringify(body) };
  return (await call(path, options)).json();
}

// Run some work, and show what goes wrong in it.
export async function attempt(work) {
  $("problem").hidden = true;
  try {
    await work();
  } catch (error) {
    Object.assign($("problem"), { textContent: error.message, hidden: false });
  }
}

async function askForToken() {
  if (sessionStorage.token) $("login-title").textContent = "That is not the server's token";
  $("login").showModal();
  await new Promise((resolve) => $("login").addEventListener("close", resolve, { once: true }));
  if ($("token").validity.valid) sessionStorage.token = $("token").value.trim();
}
