// The controls that no schema describes: a file's layout, the fields, the bans and the labelers to compare.

import { h, icon } from "../view/dom.js";
import { control } from "./controls.js";
import { pathOf } from "./fields.js";

const toggled = (chosen, name) =>
  chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name];

export function layoutControls({ sheets = [], sheet, header_row: headerRow }, state, set) {
  const ofSheet = { enum: sheets, default: sheet, description: "The sheet that is read." };
  const ofHeader = {
    type: "integer",
    minimum: 0,
    default: headerRow,
    description: "The row that names the columns, or 0 if none does.",
  };
  const setHeader = (row) => set({ header: String(row ?? "") });
  return [
    sheets.length > 1 && control("sheet", ofSheet, {}, sheet, (name) => set({ sheet: name, header: "" })),
    typeof headerRow === "number" && control("header_row", ofHeader, {}, state.header || undefined, setHeader),
  ].filter(Boolean);
}

/** A field's box adds or removes it. Its name chooses it alone. */
export function fieldChoice(offered, chosen, set) {
  const names = [
    ...new Set([...offered.map((path) => chosen.find((field) => pathOf(field) === path) ?? path), ...chosen]),
  ];
  if (!names.length) return h("p", { class: "muted" }, "No field holds text.");
  const row = (name) =>
    h(
      "li",
      {},
      h("input", {
        type: "checkbox",
        "aria-label": name,
        "data-key": `field-${name}`,
        checked: chosen.includes(name),
        // The last field stays: without one there is nothing to search.
        onclick: (event) => (toggled(chosen, name).length ? set(toggled(chosen, name)) : event.preventDefault()),
      }),
      h(
        "button",
        { title: name, "aria-label": `Only ${name}`, "data-key": `only-${name}`, onclick: () => set([name]) },
        h("span", {}, name),
      ),
    );
  return [
    h("ul", { class: "field-list" }, names.map(row)),
    h("p", { class: "hint" }, "These are searched and clustered."),
  ];
}

export function bannedChips(banned, set) {
  const chip = (label) =>
    h(
      "button",
      { class: "chip", "aria-label": `Allow “${label}”`, onclick: () => set(toggled(banned, label)) },
      label,
      icon("close"),
    );
  const onchange = ({ target }) => target.value.trim() && set([...new Set([...banned, target.value.trim()])]);
  return [
    h("div", { class: "chips" }, banned.map(chip)),
    h("input", { "data-key": "ban", "aria-label": "Ban a label", placeholder: "A phrase, or a pattern*", onchange }),
  ];
}

export function labelerChoice(names, compared, set) {
  const chip = (name) =>
    h(
      "button",
      {
        class: "chip",
        "data-key": name,
        "aria-pressed": String(compared.includes(name)),
        onclick: () => set(toggled(compared, name)),
      },
      name,
    );
  return [h("span", { class: "muted" }, "Compare with"), names.map(chip)];
}
