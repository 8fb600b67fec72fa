// Starts the viewer in a report, whose counts are written after its documents.
import { Viewer } from "./viewer.js";

new Viewer(document.querySelector(".viewer")).show(JSON.parse(document.querySelector("[data-counts]").dataset.counts), true);
