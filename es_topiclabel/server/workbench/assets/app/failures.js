// A failure as a notice: its true cause, and the ways on.

import { byId } from "../view/dom.js";
import { FileGone } from "./library.js";
import { showNotice } from "./notice.js";
import { QueryFailure } from "./query-syntax.js";
import { SetGone } from "./topic-sets.js";
import { inPageWords } from "./wording.js";

export const chooseFile = () => byId("file").click();

export const showSyntax = () => byId("syntax").showPopover();

/** `title` is for a failure that has none of its own. `ways` maps a button's text to its function. */
export function explain(error, title, ways) {
  if (error instanceof QueryFailure)
    return showNotice("error", error.title, error.message, { "Show the syntax": showSyntax });
  if (error instanceof FileGone || error instanceof SetGone) {
    const { "Go on without it": goOn } = ways;
    return showNotice("file", error.title, error.message, { "Choose the file": chooseFile, "Go on without it": goOn });
  }
  const advice = error.status === 401 ? " Try again, and give your name and password when the browser asks." : "";
  showNotice("error", error.title ?? title, inPageWords(error.message) + advice, ways);
}
