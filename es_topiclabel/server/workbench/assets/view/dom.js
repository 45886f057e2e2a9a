// Builds elements. Strings always become text nodes, so a hit's markup can never run.

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((entry) => element.style.setProperty(...entry));
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Replace an element's content. The focus stays on the control with the same `data-key`, or else nearby. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...present(children));
  if (!focused) return;
  const successor = focused.dataset.key && element.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`);
  const nearby = element.querySelector("[tabindex='0'], input") ?? element.closest("[tabindex]");
  (successor || nearby)?.focus({ preventScroll: true });
}

export const byId = (id) => document.getElementById(id);

export const icon = (name) => h("span", { class: `icon icon-${name}`, "aria-hidden": "true" });

export const numeral = (number) => number.toLocaleString("en");

export const count = (number, noun, plural = `${noun}s`) => `${numeral(number)} ${number === 1 ? noun : plural}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const quoted = (texts) => texts.map((text) => `“${text}”`).join(", ");

export const sentenceCase = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
