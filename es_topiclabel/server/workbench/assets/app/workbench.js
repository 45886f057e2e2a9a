// The entry point of the workbench: every action changes the URL, and the page then follows the URL.

import "../view/theme.js";
import { byId, quoted } from "../view/dom.js";
import { createView } from "../view/view.js";
import { searchAndCompare } from "./comparing.js";
import { createCuration, openTopicSet } from "./curation.js";
import { offerExports } from "./exports.js";
import { chooseFile, explain, showSyntax } from "./failures.js";
import { call } from "./http.js";
import { createLibrary, isIndex, nameOf } from "./library.js";
import { setHasResult, showNotice } from "./notice.js";
import { defaultsFor, FIELD_OPTIONS, fieldsOfSet, layered, listed, without } from "./options.js";
import { createQueryBox } from "./query-box.js";
import { parseQuery } from "./query-syntax.js";
import { createSettings } from "./settings.js";
import { offerSnippets } from "./snippets.js";
import { readState, writeState } from "./state.js";
import { runTask } from "./tasks.js";
import { isTopicSet, kept, resumable, SetGone } from "./topic-sets.js";
import { drawTrendSettings, findTrends } from "./trends.js";
import { onFile } from "./upload.js";
import { inPageWords } from "./wording.js";

const SAMPLE_QUERY = "mercury";

const box = createQueryBox((q) => navigate({ q, topic: "" }, { again: true }));
const curation = createCuration({ act, update, ban });
const describeExports = offerExports(act);
const setMinConfidence = (least) => update({ min_confidence: least });
const show = createView({ navigate, setMinConfidence, ban, actions: curation.actions, reword: inPageWords });
let library, drawSettings;
/** The search that the URL asks for: its `key` and its `pending` answer, and later its `defaults` and `answer`. */
let latest = {};
/** The file that is being read. Until it is, a change of settings waits. */
let arriving = null;

function navigate(change, { again, replace } = {}) {
  writeState({ ...readState(), ...change }, { replace });
  return again ? retry() : render();
}

function retry() {
  latest = {};
  return render();
}

/** Change options. A query that was typed and not yet sent goes along. */
function update(options, change) {
  const state = readState();
  const topic = box.hasDraft() || !("compare" in options) ? "" : state.topic;
  return navigate({ q: box.typed(), topic, options: { ...state.options, ...options }, ...change });
}

const reset = () => update({}, { options: {} });

function ban(label) {
  // A label that looks like a pattern must still ban only itself; \Q...\E is RE2's way to quote.
  const entry = /\*|^\/.*\/$/.test(label) ? `/^\\Q${label}\\E$/` : label;
  const banned = readState().options.banned_labels ?? latest.defaults?.banned_labels;
  update({ banned_labels: [...listed(banned), entry] });
}

function choose({ source, digest }, how) {
  arriving = null;
  const state = readState();
  const keepsQuery = box.hasDraft() || (isIndex(source) && state.source !== "sample");
  const q = keepsQuery ? box.typed() : source === "sample" ? SAMPLE_QUERY : "";
  navigate(
    {
      source,
      digest,
      sheet: "",
      header: "",
      time: "",
      order: "",
      q,
      topic: "",
      options: without(state.options, FIELD_OPTIONS),
    },
    how,
  );
}

async function render() {
  const { topic, period, view, ...state } = readState();
  const key = JSON.stringify([state, view]);
  box.show(state.q);
  document.title = `${state.q || nameOf(state.source) || "Workbench"} · es-topiclabel`;
  if (arriving) return;
  if (!state.source) return start();
  if (key !== latest.key) {
    const search = (latest = { key });
    search.pending = runTask("Finding topics", (signal) => find(readState(), search, signal), {
      again: retry,
      explain: explainSearch,
    });
    search.answer = await search.pending;
    if (search !== latest) return;
    if (!search.answer) search.key = null;
  }
  if (latest.answer) present(latest.answer, readState());
}

async function find(state, search, signal) {
  const source = await library.open(state, signal);
  signal.throwIfAborted();
  box.suggest(source.queries);
  const query = parseQuery(state.q);
  const set = state.set ? await kept(state.set) : undefined;
  const defaults = (search.defaults = defaultsFor(state, source, query, set));
  drawSettings({ source, state, defaults });
  const options = layered(defaults, state.options, { keep_topics: true }, set ? { topics: set.topics } : {});
  const answer = await searchAndCompare(source, query, options, signal);
  const notes = [...(source.warnings ?? []), ...(set?.warnings ?? []), ...(answer.notes ?? [])];
  if (set?.topics.fields && !fieldsOfSet(set, source) && !state.options.fields)
    notes.push(`The topics were made from ${quoted(set.topics.fields)}. Here they read ${quoted(options.fields)}.`);
  const earlier = set ? [] : await resumable();
  const sample = (signal) => source.sample(query, options, signal);
  const trends = state.view === "trends" ? await findTrends(source, answer, state, signal) : undefined;
  return { ...answer, trends, options, set, earlier, notes, sample, query, withheld: source.operator.withheld };
}

function present(answer, state) {
  if (!answer.hits.length) return explainNoHits(answer);
  setHasResult(true);
  curation.draw(answer);
  describeExports(answer);
  if (answer.trends) drawTrendSettings(answer.trends, navigate);
  show(answer, state);
}

function explainNoHits({ query, options, result }) {
  const searched = `Nothing matches in ${listed(options.fields).join(", ")}. A hit needs all the words, unless you write OR.`;
  const text = query.tree
    ? searched
    : query.body
      ? "The engine found nothing for this request."
      : "There are no documents here.";
  showNotice("empty", "No hits", [text, ...result.warnings.map(inPageWords)].join(" "), {
    "Show the syntax": query.tree && showSyntax,
  });
}

function explainSearch(error) {
  const { options, header, sheet } = readState();
  const isMistake = error.status === 400;
  explain(error, "The search failed", {
    "Try again": retry,
    "Reset the settings": isMistake && Object.keys(options).length > 0 && reset,
    "Read the file as at first": isMistake && (header || sheet) && (() => navigate({ header: "", sheet: "" })),
    "Go on without it": error instanceof SetGone && (() => navigate({ set: "" })),
  });
}

/** Do something with the answer to what the user last asked for, and follow the state that `work` gives, if any. */
async function act(doing, failure, work) {
  if (box.hasDraft()) update({});
  const search = latest;
  const answer = await search.pending;
  if (search !== latest) return act(doing, failure, work);
  if (!answer?.hits.length) return;
  const ways = { again: () => act(doing, failure, work), back: render };
  const explainIt = (error) => explain(error, failure, { "Try again": ways.again, Back: render });
  const change = await runTask(doing, async (signal) => (await work(answer, signal)) ?? {}, {
    ...ways,
    explain: explainIt,
  });
  if (change && (Object.keys(change).length || byId("result").hidden)) navigate(change);
}

async function receive(file) {
  const read = async (signal) => ((await isTopicSet(file)) ? openTopicSet(file, signal) : library.add(file, signal));
  const explainIt = (error) =>
    explain(error, "This file cannot be read", {
      "Try again": error.title && (() => receive(file)),
      "Choose another": chooseFile,
      Back: render,
    });
  arriving = file;
  const change = await runTask(`Reading ${file.name}`, read, {
    again: () => receive(file),
    back: render,
    explain: explainIt,
  });
  if (arriving === file) arriving = null;
  if (!change) return;
  // After a reload the URL still holds the query and the settings of this very file.
  if (change.set || change.digest === readState().digest) navigate(change, { again: true });
  else choose(change);
}

async function start() {
  const explainIt = (error) =>
    explain(error, "The indices cannot be listed", {
      "Try again": start,
      "Name an index": error.status < 500 && library.nameAnIndex,
      "Use the sample": () => choose({ source: "sample" }),
    });
  const source = await runTask("Connecting", library.first, { again: start, explain: explainIt });
  if (source && readState().q) navigate({ source }, { replace: true });
  else if (source) choose({ source }, { replace: true });
}

const reload = () => location.reload();
const catalogue = await runTask("Connecting", (signal) => call("plugins", { signal }), {
  again: reload,
  explain: (error) => explain(error, "The workbench cannot start", { "Try again": reload }),
});
if (catalogue) {
  library = createLibrary(catalogue.upstream, choose);
  drawSettings = createSettings(catalogue, { update, reset });
  addEventListener("popstate", render);
  onFile(receive);
  offerSnippets(act);
  render();
}
