import { $, complain } from "./common.js";
import { state } from "./decisions.js";
import { draw } from "./review.js";
import { follow, restore } from "./tagging.js";

function showView() {
  const view = location.hash === "#review" ? "review" : "tag";
  for (const name of ["tag", "review"]) {
    $(`${name}-view`).hidden = name !== view;
    document.querySelector(`[href="#${name}"]`).ariaCurrent = name === view ? "page" : null;
  }
  $("done").hidden = true;
  $(view === "tag" ? "text" : "review-view").focus({ preventScroll: true });
  (view === "tag" ? follow : draw)();
}

addEventListener("hashchange", () => {
  showView();
  if (!state.queue) restore().catch(complain); // the token was not given
});
showView();
restore().catch(complain);
