// The switch between light and dark. Until it is used, the page follows the system.

import { byId } from "./dom.js";

const KEY = "topiclabel-theme";
const root = document.documentElement;

function remembered(theme) {
  try {
    if (theme) localStorage.setItem(KEY, theme);
    return localStorage.getItem(KEY);
  } catch {
    return theme; // Storage is off, as in a sandboxed frame.
  }
}

root.style.colorScheme = remembered() ?? "";
byId("theme").onclick = () => {
  const isDark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = remembered(isDark ? "light" : "dark");
};
