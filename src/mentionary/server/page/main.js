import { $ } from "./common.js";
import { refresh } from "./review.js";
import { tagAgain } from "./tagging.js";

function showView() {
  const view = location.hash === "#review" ? "review" : "tag";
  for (const name of ["tag", "review"]) {
    $(`${name}-view`).hidden = name !== view;
    document.querySelector(`[href="#${name}"]`).ariaCurrent = name === view ? "page" : null;
  }
  $(view === "tag" ? "text" : "review-view").focus({ preventScroll: true });
  refresh().then((hasChanged) => hasChanged && tagAgain());
}

addEventListener("hashchange", showView);
showView();
