// Starts the page, and shows the view that the address names.
import * as checking from "./checking.js";
import { $, complain } from "./common.js";
import { state } from "./decisions.js";
import * as review from "./review.js";
import { follow, restore } from "./tagging.js";
import * as training from "./training.js";

// What to call on coming to each view.
const VIEWS = { tag: null, review: review.enter, check: checking.enter, train: training.enter };

function showView() {
  const view = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "tag";
  for (const name of Object.keys(VIEWS)) {
    $(`${name}-view`).hidden = name !== view;
    document.querySelector(`[href="#${name}"]`).ariaCurrent = name === view ? "page" : null;
  }
  $("done").hidden = true;
  $(view === "tag" ? "text" : `${view}-view`).focus({ preventScroll: true });
  VIEWS[view]?.();
  follow();
}

addEventListener("hashchange", () => {
  showView();
  if (!state.queue) restore().catch(complain); // the token was not given
});
showView();
restore().catch(complain);
