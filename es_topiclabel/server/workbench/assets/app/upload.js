// A file arrives through the button, or by being dropped anywhere on the page.

import { byId } from "../view/dom.js";

export function onFile(receive) {
  const input = byId("file");
  const overlay = byId("drop");
  byId("upload").onclick = () => input.click();
  input.onchange = () => {
    if (input.files.length) receive(input.files[0]);
    input.value = "";
  };
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    overlay.hidden = false;
  });
  overlay.addEventListener("dragleave", () => (overlay.hidden = true));
  document.addEventListener("drop", (event) => {
    overlay.hidden = true;
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    receive(event.dataTransfer.files[0]);
  });
}
