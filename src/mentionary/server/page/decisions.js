// The queue and the decisions as the server last confirmed them, kept in step between tabs.
import { get, post } from "./common.js";

const otherTabs = new BroadcastChannel("mentionary");
const madeHere = [];

// `view` says which questions to fetch. Each listener is called once `queue` has been replaced.
export const state = { queue: null, view: { most: 100, at: "" }, listeners: [] };

function take(queue) {
  state.queue = queue;
  for (const listener of state.listeners) listener();
}

let pending = Promise.resolve();

// Answers must not overtake each other, so each request waits for the one before.
function inOrder(request) {
  const answer = pending.then(request);
  pending = answer.catch(() => {});
  return answer;
}

const fetchQueue = async () => take(await get("page/queue", state.view));

export const refresh = () => inOrder(fetchQueue);

function change(path, body) {
  return inOrder(async () => {
    let queue;
    try {
      queue = await post(path, { ...state.view, ...body });
    } catch (error) {
      if (error.status) await fetchQueue().catch(() => {}); // another tab may have been quicker
      throw error;
    }
    otherTabs.postMessage("changed");
    take(queue);
    return queue.made;
  });
}

// Resolves to the decision, once it is on disk.
export async function decide(answer) {
  madeHere.push(await change("page/decide", answer));
  return madeHere.at(-1);
}

// The decision that U takes back: this tab's last, or else the last of all.
export const undoable = () => madeHere.at(-1) ?? state.queue?.decisions[0];

export async function undo({ name, stamp }) {
  const forget = () => {
    const at = madeHere.findLastIndex((decision) => decision.stamp === stamp);
    if (at >= 0) madeHere.splice(at, 1);
  };
  try {
    await change("page/undo", { name, stamp, at: name });
    forget();
  } catch (error) {
    if (!state.queue?.decisions.some((decision) => decision.stamp === stamp)) forget();
    throw error;
  }
}

// Another browser cannot signal, so a tab also catches up when the user comes back to it.
otherTabs.onmessage = onfocus = () => state.queue && refresh().catch(() => {});
