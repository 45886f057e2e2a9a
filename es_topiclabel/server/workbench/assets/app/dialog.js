// Asks one question in a dialog.

import { h } from "../view/dom.js";

/** The choice that the user pressed, the first being the default, or "" for none. Any answer is then in `control`. */
export function ask(title, text, control, ...choices) {
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const choice = (value, at) => h("button", { class: !at && "primary", autofocus: !at && !control, value }, value);
  const buttons = h("div", { class: "buttons" }, cancel, choices.map(choice).reverse());
  const form = h("form", { method: "dialog" }, h("h2", {}, title), h("p", { class: "muted" }, text), control, buttons);
  const dialog = h("dialog", { class: "question", "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  control?.select?.();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}
