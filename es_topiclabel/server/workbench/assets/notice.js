// What the page says while it has no result to show.

import { byId, fill, h, icon } from "./dom.js";

export function setBusy(isBusy) {
  byId("page").ariaBusy = isBusy;
}

/** `actions` maps a button's text to its function. */
export function showNotice(kind, title, text, actions = {}) {
  const buttons = Object.entries(actions).map(([name, onclick]) => h("button", { onclick }, name));
  fill(
    byId("notice"),
    icon({ error: "alert", empty: "search", loading: "spinner", file: "upload" }[kind]),
    h("h2", {}, title),
    h("p", { role: kind === "error" && "alert" }, text),
    h("div", { class: "chips" }, buttons),
  );
  byId("notice").className = kind;
  setHasResult(false);
}

export function setHasResult(hasResult) {
  byId("notice").hidden = hasResult;
  byId("result").hidden = !hasResult;
  for (const id of ["request", "export-json", "export-csv"]) byId(id).disabled = !hasResult;
}
