// What the user drops, and the dialog that asks how to read it.
import { counted, element, number, selectOption } from "../view/dom.js";
import { $, ask } from "./common.js";

const LABELS = {
  text_columns: "Column with the text",
  speaker_column: "Column with the speaker",
  conversation_column: "Column that names the conversation",
  sheet: "Sheet",
  encoding: "Encoding",
  format: "Format",
};
const COLUMN_OPTIONS = ["text_columns", "speaker_column", "conversation_column"];
const ENCODINGS = {
  "utf-8": "Unicode",
  "utf-16-le": "Unicode, from Windows",
  cp1252: "Western European",
  "mac-roman": "Western European, from a Mac",
  cp1250: "Central European",
  cp1257: "Baltic",
  cp1251: "Cyrillic",
  "koi8-r": "Russian",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp874: "Thai",
  cp1258: "Vietnamese",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  cp932: "Japanese",
  "euc-jp": "Japanese, from Unix",
  cp949: "Korean",
};
const FORMATS = { text: "one document", lines: "a document a line", transcript: "a conversation" };

// Resolves to [path, file] for each dropped file, and for each below a dropped folder.
export async function droppedFiles({ items, files }) {
  // The browser takes these away once the event is over.
  const entries = [...items]
    .filter((item) => item.kind === "file")
    .map((item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory))
    return [...files].map((file) => [file.name, file]);
  return (await Promise.all(entries.map(filesBelow))).flat();
}

async function filesBelow(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  // A folder gives its entries in batches, and then an empty one.
  const reader = entry.createReader();
  const found = [];
  while (true) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found.flat();
    found.push(...(await Promise.all(batch.map(filesBelow))));
  }
}

// What the page calls some files: the one file, their folder, or "a.txt and 2 more files".
function uploadName(paths) {
  const [first] = paths;
  if (paths.length === 1) return first;
  const [folder] = first.split("/");
  const isOneFolder = paths.every((path) => path.startsWith(`${folder}/`));
  return isOneFolder ? folder : `${first} and ${counted(paths.length - 1, "more file")}`;
}

// Make an upload of some [path, file]. Its `name`, `many` and `readings` are those of
// `server.uploads.Upload`. It keeps the `choices` that were offered, and the columns of its
// `tables`.
export async function asUpload(files, maxBytes) {
  if (!files.length) throw new Error("That folder has no files.");
  const name = uploadName(files.map(([path]) => path));
  const many = files.length > 1;
  const parts = files.map(([, file]) => file);
  if (many) {
    const manifest = files.map(([path, file]) => [path, file.size]);
    parts.unshift(`${JSON.stringify(manifest)}\n`);
  }
  const body = new Blob(parts);
  if (body.size > maxBytes) {
    throw new Error(
      `${name} has ${number(body.size)} bytes, and the page takes ${number(maxBytes)}. ` +
        "Drop a part of it, or give it to `mentionary serve` or `mentionary tag`.",
    );
  }
  // Read here, a file that cannot be opened is not taken for a fault of the server.
  const bytes = await body.arrayBuffer().catch(() => {
    throw new Error(`The browser cannot read ${name}. Check that it is a file that you may open.`);
  });
  return { name, many, body: bytes, readings: {}, choices: {}, tables: {} };
}

// Resolves to the upload with another reading of one of its files, or to null. `file` is a key of
// `Upload.readings`, and `choose` has the values to offer for each option. With a `problem`, the
// dialog is about that file alone.
export async function askHowToRead(upload, file, choose, formats, problem = "") {
  const fileSelect = $("reading-file");
  const names = upload.many && !problem ? [...Object.keys(upload.tables), ""] : [file];
  fileSelect.replaceChildren(
    ...names.map((name) => selectOption(name || "The other files", name, name === file)),
  );
  fileSelect.parentElement.hidden = names.length < 2;
  $("reading-problem").textContent = problem;
  fileSelect.onchange = () => drawChoices(upload, fileSelect.value, choose, formats);
  drawChoices(upload, fileSelect.value, choose, formats);

  const answer = await ask($("reading"));
  if (!answer) return null;
  const name = fileSelect.value;
  const choices = choicesFor(upload, name, choose);
  const reading = {
    ...upload.readings[name],
    ...readForm(Object.keys(choices)),
    skip: answer === "skip",
  };
  return {
    ...upload,
    choices: { ...upload.choices, [name]: choices },
    readings: { ...upload.readings, [name]: reading },
  };
}

// The values to offer for each option of one file. A table's columns are always offered.
function choicesFor(upload, name, choose) {
  const choices = { ...upload.choices[name], ...choose };
  const columns = upload.tables[name];
  if (columns) {
    for (const option of COLUMN_OPTIONS) choices[option] = columns;
  }
  return choices;
}

function drawChoices(upload, name, choose, formats) {
  const choices = choicesFor(upload, name, choose);
  $("reading-title").textContent = `How should ${name || upload.name} be read?`;
  $("leave-out").hidden = !name;
  $("choices").replaceChildren();
  for (const option of Object.keys(LABELS)) {
    if (!(option in choices)) continue;
    const values = labelledValues(option, choices[option], formats);
    const chosen = [upload.readings[name]?.[option] ?? []].flat();
    $("choices").append(control(option, values, chosen));
  }
}

function readForm(options) {
  const form = new FormData($("reading").firstElementChild);
  const reading = {};
  for (const option of options) {
    if (option === "text_columns") reading[option] = form.getAll(option).filter(Boolean);
    else reading[option] = form.get(option) || null;
  }
  return reading;
}

// A [value, label] for each value of an option.
function labelledValues(option, offered, formats) {
  if (option === "encoding") {
    return Object.entries(ENCODINGS).map(([code, language]) => [code, `${language} (${code})`]);
  }
  if (option === "format") {
    return formats.map((format) => [
      format,
      FORMATS[format] ? `${format}: ${FORMATS[format]}` : format,
    ]);
  }
  return offered.map((value) => [value, value]);
}

// The field for one option of the readers. `chosen` lists the values that it had before.
function control(option, values, chosen) {
  if (!values.length) {
    return element(
      "label",
      "",
      LABELS[option],
      element("input", { name: option, value: chosen[0] ?? "" }),
    );
  }
  if (option === "text_columns") {
    const boxes = values.map(([value]) => {
      const box = element("input", {
        type: "checkbox",
        name: option,
        value,
        checked: chosen.includes(value),
      });
      return element("label", "", box, value);
    });
    return element("fieldset", "", element("legend", "", LABELS[option]), ...boxes);
  }
  const options = values.map(([value, label]) =>
    selectOption(label, value, chosen.includes(value)),
  );
  if (option !== "sheet") options.unshift(selectOption("Guess it", ""));
  return element("label", "", LABELS[option], element("select", { name: option }, ...options));
}
