// The questions and the user's changes as the server last confirmed them, in step between tabs.
import { get, mayCall, post } from "./common.js";

const PULSE_MILLISECONDS = 2000;
const otherTabs = new BroadcastChannel("mentionary");
let lastRequest = Promise.resolve();

// `view` says which questions to fetch. `events` gets "queue" for each one that arrives, and then
// "restart" if it is from another run of the server, or else "change" if it is of a later revision.
export const state = { queue: null, view: { most: 100, at: "" } };
export const events = new EventTarget();

// What this tab did and can undo, the latest last. Each step has its `words`, and the promise that
// its changes are `made`. Whoever takes a step may add to it.
export const steps = [];

function takeQueue(queue) {
  const before = state.queue;
  state.queue = queue;
  events.dispatchEvent(new Event("queue"));
  if (before && before.run !== queue.run) events.dispatchEvent(new Event("restart"));
  else if (before?.revision !== queue.revision) events.dispatchEvent(new Event("change"));
}

// Answers must not overtake each other, so each request waits for the one before.
function inOrder(request) {
  const answer = lastRequest.then(request);
  lastRequest = answer.catch(() => {});
  return answer;
}

const fetchQueue = async () => takeQueue(await get("page/queue", state.view));

export const refresh = () => inOrder(fetchQueue);

// Post a change, and take in the queue that comes back.
// Resolves to the changes that were made, once they are on disk.
export function change(path, body) {
  return inOrder(async () => {
    let queue;
    try {
      queue = await post(path, { ...state.view, ...body });
    } catch (error) {
      if (error.status) await fetchQueue().catch(() => {}); // another tab may have been quicker
      throw error;
    }
    otherTabs.postMessage("changed");
    takeQueue(queue);
    return queue.made;
  });
}

export const inWords = ({ name, outcome }) => `“${name}”: ${outcome}`;

// Note a step that is under way. If it fails, it is forgotten again.
export function remember(step) {
  steps.push(step);
  const describeStep = (changes) => {
    step.words = changes.map(inWords).join("; ");
  };
  step.made.then(describeStep, () => forget(step));
  return step.made;
}

export function forget(step) {
  if (steps.includes(step)) steps.splice(steps.indexOf(step), 1);
}

// Take back changes, and forget the steps that made them.
export async function undo(changes) {
  const stamps = changes.map(({ stamp }) => stamp);
  await change("page/undo", { stamps, at: changes[0].name });
  for (const step of steps) forgetIfItMade(step, changes);
}

async function forgetIfItMade(step, changes) {
  const made = await step.made.catch(() => null);
  if (made === changes) forget(step);
}

// Another browser cannot signal, and neither can a server that was restarted.
async function checkPulse() {
  if (!state.queue || document.hidden || !mayCall()) return;
  const { run, revision } = await get("page/pulse");
  if (run !== state.queue.run || revision !== state.queue.revision) await refresh();
}

const catchUp = () => checkPulse().catch(() => {});
otherTabs.onmessage = () => state.queue && refresh().catch(() => {});
addEventListener("focus", catchUp);
setInterval(catchUp, PULSE_MILLISECONDS);
