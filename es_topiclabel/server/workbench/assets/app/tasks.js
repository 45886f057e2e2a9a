// Work that the user waits for. A new task ends the one before it, so a slow reply never replaces a later one.

import { byId } from "../view/dom.js";
import { showNotice } from "./notice.js";

const PATIENCE_MS = 3_000;

let running = null;

/**
 * What `work(signal)` gives, or nothing if it failed, was cancelled or was overtaken.
 * `again` repeats it, and `explain(error)` tells the user of a failure. `back` leaves a cancelled task.
 */
export async function runTask(doing, work, { again, back, explain }) {
  running?.abort();
  const task = (running = new AbortController());
  byId("page").ariaBusy = true;
  byId("waiting").hidden = true;
  if (byId("result").hidden) showNotice("loading", doing, "");
  byId("wait-again").onclick = () => again();
  byId("wait-cancel").onclick = () => {
    task.abort();
    finish(task);
    showNotice("cancelled", "Cancelled", `${doing} was stopped.`, { "Try again": again, Back: back });
  };
  setTimeout(() => reportDelay(task, doing), PATIENCE_MS);
  try {
    const outcome = await work(task.signal);
    return finish(task) ? outcome : undefined;
  } catch (error) {
    if (finish(task)) explain(error);
  }
}

/** Whether the task was still the one that the user waits for. */
function finish(task) {
  if (task !== running) return false;
  running = null;
  byId("page").ariaBusy = false;
  byId("waiting").hidden = true;
  return true;
}

async function reportDelay(task, doing) {
  if (task !== running) return;
  const slow = `${doing} is taking a while.`;
  if (byId("waiting").hidden) byId("delay").textContent = slow;
  byId("waiting").hidden = false;
  const cause = await whoIsSilent();
  if (task === running) byId("delay").textContent = cause || slow;
  setTimeout(() => reportDelay(task, doing), PATIENCE_MS);
}

async function whoIsSilent() {
  try {
    const { upstream } = await (await fetch("ready", { signal: AbortSignal.timeout(2 * PATIENCE_MS) })).json();
    return upstream === false && "The search engine is not answering.";
  } catch {
    return "The server is not answering.";
  }
}
