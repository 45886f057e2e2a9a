// One result on the page. The workbench and the saved report share it.

import { createComparison } from "./comparison.js";
import { createSlider } from "./confidence.js";
import { createDetails } from "./details.js";
import { byId, fill, h } from "./dom.js";
import { createHitList } from "./hit-list.js";
import { readHit } from "./hit-text.js";
import { summary, warnings, whyNoTopics } from "./summary.js";
import { flatten, topicAt, topicsByPosition, topicsOf, unfolded } from "./topics.js";
import { createTree } from "./tree.js";
import { drawTreemap } from "./treemap.js";
import { showTrends } from "./trends.js";

const VIEWS = ["compare", "trends"];

/**
 * Gives `show(answer, {topic, view})`. An answer has a `result`, its `hits`, their `total` and the `options` that ran.
 * If it can reach all the matches of a topic, it has `matches(topic, from, size)`. For their view, it has `trends`.
 *
 * `navigate({topic, view})` is asked to change what is shown. `ban`, `actions` and `reword(warning)` are optional.
 */
export function createView({ navigate, setMinConfidence, ban, actions, reword = (text) => text }) {
  let shown = null;
  let selected = null;

  function select(topic) {
    navigate({ topic: topic?.address ?? "" });
    // On a phone the hits are below the topics, and a tap must be seen to do something.
    if (matchMedia("(width < 880px)").matches) byId(topic ? "hit-column" : "overview").scrollIntoView();
  }

  const showTree = createTree(byId("tree"), { select, ban });
  const showDetails = createDetails(byId("details"), { select, actions });
  const showComparison = createComparison(byId("comparison"), byId("verdict"), select);
  const showHits = createHitList(byId("hits"), select, reword);
  const showSlider = createSlider(setMinConfidence);
  const drawMap = () => shown && drawTreemap(byId("treemap"), shown.topics, selected, select);
  new ResizeObserver(drawMap).observe(byId("treemap"));
  byId("tab-topics").onclick = () => navigate({ view: "" });
  byId("tab-compare").onclick = () => navigate({ view: "compare" });
  byId("tab-trends").onclick = () => navigate({ view: "trends" });
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !selected || document.querySelector("dialog[open], :popover-open")) return;
    event.preventDefault(); // A search box would also lose its text.
    select(null);
  });

  return function show(answer, { topic, view, period }) {
    if (answer !== shown?.answer) shown = prepare(answer);
    selected = topicAt(shown.topics, topic);
    const panel = !shown.result.clusters.length ? "no-topics" : VIEWS.includes(view) ? view : "topics";
    for (const id of ["no-topics", "topics", ...VIEWS]) byId(id).hidden = id !== panel;
    byId("tab-topics").ariaPressed = !VIEWS.includes(view);
    for (const name of VIEWS) byId(`tab-${name}`).ariaPressed = view === name;
    const lost = topic && !selected ? [`These hits have no topic “${topic}”, so all of them are shown.`] : [];
    fill(byId("summary"), summary(shown));
    fill(
      byId("warnings"),
      [...lost, ...[...warnings(shown), ...(shown.trends?.warnings ?? [])].map(reword)].map((text) =>
        h("li", {}, text),
      ),
    );
    showSlider(shown.options.min_confidence ?? 0);
    if (panel === "no-topics") fill(byId("no-topics"), whyNoTopics(shown, reword));
    else if (panel === "compare") showComparison(shown, selected);
    else if (panel === "trends") {
      if (showTrends(shown.trends, flatten(shown.topics), { selected, period }, navigate, showHits)) return;
    } else {
      showTree(shown, selected);
      drawMap();
    }
    showDetails(shown, selected);
    showHits(
      selected && shown.isCounted && shown.matches ? allMatches(shown, selected) : topHits(shown, selected),
      selected,
    );
  };
}

function prepare(answer) {
  const { result, hits, total } = answer;
  const isCounted = total > hits.length && result.clusters.some((cluster) => typeof cluster.count === "number");
  return { ...answer, answer, isCounted, topics: topicsOf(result, isCounted) };
}

function topHits({ result, hits, topics }, selected) {
  const positions = selected ? selected.positions.toSorted((a, b) => a - b) : [...hits.keys()];
  const membership = topicsByPosition(unfolded(topics, selected));
  const entry = (at) => ({ hit: readHit(hits[at], result.fields), rank: at + 1, topics: membership.get(at) });
  return { total: positions.length, page: async (from, size) => positions.slice(from, from + size).map(entry) };
}

function allMatches({ result, matches }, topic) {
  const page = async (from, size) =>
    (await matches(topic, from, size)).map((hit, at) => ({ hit: readHit(hit, result.fields), rank: from + at + 1 }));
  return { total: topic.total, page };
}
