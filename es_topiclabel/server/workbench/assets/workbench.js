// The entry point of the workbench: every action changes the URL, and the page then follows the URL.

import "./theme.js";
import { byId, fill, h } from "./dom.js";
import { call } from "./http.js";
import { createLibrary, nameOf } from "./library.js";
import { setBusy, setHasResult, showNotice } from "./notice.js";
import { drawLabelerChoice, drawSettings, methodNames } from "./settings.js";
import { offerSnippets } from "./snippets.js";
import { readState, withoutBlanks, writeState } from "./state.js";
import { onFile } from "./upload.js";
import { createView } from "./view.js";

const COMPARED_AT_FIRST = ["wcc", "noun_phrases", "informativeness"];

const show = createView({ navigate, ban });
let catalogue, library;
let latest = {};

function navigate(change, how) {
  writeState({ ...readState(), ...change }, how);
  return render();
}

function update(change) {
  const regroups = !("compare" in change);
  navigate({ options: { ...readState().options, ...change }, ...(regroups && { topic: "" }) });
}

function ban(label) {
  // A label that looks like a pattern must still ban only itself; \Q...\E is RE2's way to quote.
  const entry = /\*|^\/.*\/$/.test(label) ? `/^\\Q${label}\\E$/` : label;
  update({ banned_labels: [readState().options.banned_labels ?? [], entry].flat() });
}

function choose(source, how) {
  const { fields, group_by, language_field, vector_field, ...options } = readState().options;
  navigate({ source, q: library.open(source)?.queries?.[0] ?? "", topic: "", options }, how);
}

async function receive(file) {
  latest.controller?.abort();
  latest = {};
  showNotice("loading", `Reading ${file.name}`, "");
  try {
    const source = await library.add(file);
    // After a reload the URL still holds this file's query and settings.
    if (source === readState().source) render();
    else choose(source);
  } catch (error) {
    showNotice("error", "This file cannot be read", error.message, {
      "Choose another": () => byId("file").click(),
      Back: render,
    });
  } finally {
    setBusy(Boolean(latest.controller));
  }
}

/** What the page sends where the user has chosen nothing. */
function defaultsFor({ q, view, options }, source) {
  const { default: window, maximum } = catalogue.options.properties.window;
  const labelers = methodNames(catalogue, "labeler").filter(
    (name) => COMPARED_AT_FIRST.includes(name) && name !== options.labeler,
  );
  return withoutBlanks({
    depth: 2,
    window: source?.size && !q ? Math.min(source.size, maximum) : window,
    compare: view === "compare" ? labelers : [],
  });
}

async function render() {
  const state = readState();
  const source = library.open(state.source);
  const defaults = defaultsFor(state, source);
  const options = { ...defaults, ...state.options };
  const key = JSON.stringify([state.source, state.q, options]);
  document.title = `${state.q || nameOf(state.source)} · es-topiclabel`;
  if (key === latest.key) return latest.answer && present(latest.answer, state);

  latest.controller?.abort();
  const attempt = (latest = { key, controller: new AbortController() });
  byId("query").value = state.q;
  fill(
    byId("suggestions"),
    source?.queries?.map((q) =>
      h("button", { type: "button", class: "chip", onclick: () => navigate({ q, topic: "" }) }, q),
    ),
  );
  setBusy(true);
  if (byId("result").hidden) showNotice("loading", "Finding topics", "");
  const [fields, outcome] = await Promise.allSettled([
    source?.fields(),
    source?.search(state.q, options, attempt.controller.signal),
  ]);
  if (attempt !== latest) return;

  setBusy(false);
  const answer = outcome.value;
  answer?.result.warnings.push(...(source.warnings ?? []));
  drawSettings(
    catalogue,
    { options: state.options, defaults, fields: { available: fields.value ?? [], used: answer?.result.fields ?? [] } },
    update,
  );
  drawLabelerChoice(catalogue, [options.compare ?? []].flat(), answer?.result.labeler, update);
  if (answer) return present((latest.answer = answer), readState());
  latest = {};
  explainFailure(state, source && outcome.reason);
}

function present(answer, state) {
  if (!answer.hits.length)
    return showNotice("empty", "No hits", "Nothing matches all of these words. Try fewer, or other fields.");
  setHasResult(true);
  show(answer, state);
}

function explainFailure(state, error) {
  if (!error) {
    const text = "Files are not kept on the server. Drop it here, and the query and settings apply again.";
    return showNotice("file", `Open ${nameOf(state.source)} again`, text, {
      "Choose the file": () => byId("file").click(),
    });
  }
  const hasOptions = Object.keys(state.options).length > 0;
  showNotice("error", "The search failed", error.message, {
    "Try again": render,
    ...(hasOptions && { "Reset the settings": reset }),
  });
}

const reset = () => navigate({ options: {}, topic: "" });

function listen() {
  addEventListener("popstate", render);
  onFile(receive);
  offerSnippets(() => latest.answer.request);
  byId("reset").onclick = reset;
  byId("search").onsubmit = (event) => {
    event.preventDefault();
    latest.key = null;
    navigate({ q: byId("query").value.trim(), topic: "" });
  };
  byId("toggle-settings").onclick = ({ currentTarget: button }) => {
    button.ariaExpanded = byId("page").classList.toggle("with-settings");
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    byId("query").select();
  });
}

try {
  showNotice("loading", "Connecting", "");
  catalogue = await call("plugins");
  library = await createLibrary(catalogue.upstream, choose);
  listen();
  const { source, q } = readState();
  if (source || q) navigate({ source: source || library.first }, { replace: true });
  else choose(library.first, { replace: true });
} catch (error) {
  showNotice("error", "The workbench cannot start", error.message, { Reload: () => location.reload() });
}
