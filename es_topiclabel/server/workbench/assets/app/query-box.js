// The search box. What the user has typed is never overwritten by a reply.

import { byId, fill, h } from "../view/dom.js";

export function createQueryBox(search) {
  const input = byId("query");
  let shown = "";

  byId("search").onsubmit = (event) => {
    event.preventDefault();
    search(input.value.trim());
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    input.select();
  });

  return {
    typed: () => input.value.trim(),
    /** Whether the box holds a query that has not been run. */
    hasDraft: () => input.value.trim() !== shown,
    show(q) {
      if (q !== shown && q !== input.value.trim()) input.value = q;
      shown = q;
    },
    suggest(queries = []) {
      const chip = (q) =>
        h("button", { type: "button", class: "chip", "data-key": q, onclick: () => search((input.value = q)) }, q);
      fill(byId("suggestions"), queries.map(chip));
    },
  };
}
