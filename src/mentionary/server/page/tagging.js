// The view that tags pasted text and dropped files.
import { $, attempt, call } from "./common.js";

let shown = null;

function tag(name, body) {
  const own = (shown = { name, body });
  $("status").textContent = "Tagging…";
  return attempt(async () => {
    let html = "";
    try {
      const path = `page/view?${new URLSearchParams({ name })}`;
      ({ html } = await (await call(path, { method: "POST", body })).json());
    } finally {
      if (shown === own) {
        $("results").innerHTML = html; // the server's renderer has escaped it
        $("status").textContent = "";
      }
    }
  });
}

// What is on show follows the review.
export function tagAgain() {
  if (shown) tag(shown.name, shown.body);
}

function tagFiles(files) {
  location.hash = "#tag";
  if (files.length === 1) return tag(files[0].name, files[0]);
  attempt(() => Promise.reject(new Error("Drop one file at a time.")));
}

$("tag-form").addEventListener("submit", (event) => {
  event.preventDefault();
  tag("Pasted text", $("text").value);
});
$("text").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("tag-form").requestSubmit();
});
$("open").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", ({ target }) => {
  tagFiles([...target.files]);
  target.value = "";
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("tag-form").classList.toggle("dropping", name === "dragover");
    if (name === "drop") tagFiles(event.dataTransfer.files);
  });
}
