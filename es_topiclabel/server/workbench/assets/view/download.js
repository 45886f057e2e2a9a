// Saves something that the page holds as a file.

import { h } from "./dom.js";

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const downloadJson = (name, value) => download(name, JSON.stringify(value, null, 2));
