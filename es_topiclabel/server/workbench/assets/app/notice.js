// What the page says while it has no result to show.

import { byId, fill, h, icon } from "../view/dom.js";

const ICONS = { error: "alert", empty: "search", loading: "spinner", file: "upload", cancelled: "ban" };

/** `actions` maps a button's text to its function. */
export function showNotice(kind, title, text, actions = {}) {
  const buttons = Object.entries(actions).map(([name, act]) => act && h("button", { onclick: () => act() }, name));
  fill(
    byId("notice"),
    icon(ICONS[kind]),
    h("div", { role: kind === "error" ? "alert" : "status" }, h("h2", {}, title), h("p", {}, text)),
    h("div", { class: "chips" }, buttons),
  );
  byId("notice").className = kind;
  setHasResult(false);
}

export function setHasResult(hasResult) {
  byId("notice").hidden = hasResult;
  byId("result").hidden = !hasResult;
  for (const id of ["request", "export"]) byId(id).disabled = !hasResult;
}
