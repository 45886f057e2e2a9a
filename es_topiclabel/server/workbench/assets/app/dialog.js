// Asks one question in a dialog.

import { h } from "../view/dom.js";

/** Whether the user confirmed. The answer is then in `control`. */
export function ask(title, text, control, confirmation) {
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = h("div", { class: "buttons" }, cancel, h("button", { class: "primary", value: "yes" }, confirmation));
  const form = h("form", { method: "dialog" }, h("h2", {}, title), h("p", { class: "muted" }, text), control, buttons);
  const dialog = h("dialog", { class: "question", "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  control.select?.();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
