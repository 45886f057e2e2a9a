// One result on the page. The workbench and the saved report share it.

import { drawComparison } from "./comparison.js";
import { drawDetails } from "./details.js";
import { byId, count, fill, h, icon } from "./dom.js";
import { exportCsv, exportJson } from "./export.js";
import { createHitList } from "./hit-list.js";
import { readHit } from "./hit-text.js";
import { ancestry, flatten, tint, topicsByPosition, topicsOf, unfolded } from "./topics.js";
import { createTree } from "./tree.js";
import { drawTreemap } from "./treemap.js";

/** `navigate({topic, view})` is asked to change what is shown; `ban(label)` is optional. */
export function createView({ navigate, ban }) {
  const select = (topic) => navigate({ topic: topic?.id ?? "" });
  const showTree = createTree(byId("tree"), { select, ban });
  const showHits = createHitList(byId("hits"), select);
  let shown = null;
  let selected = null;

  const drawMap = () => shown && drawTreemap(byId("treemap"), shown.topics, selected, select);
  new ResizeObserver(drawMap).observe(byId("treemap"));
  byId("export-json").onclick = () => exportJson(shown);
  byId("export-csv").onclick = () => exportCsv(shown);
  byId("tab-topics").onclick = () => navigate({ view: "" });
  byId("tab-compare").onclick = () => navigate({ view: "compare" });
  byId("result").addEventListener("keydown", (event) => event.key === "Escape" && select(null));

  return function show(answer, { topic, view }) {
    if (answer !== shown?.answer) shown = prepare(answer);
    const { result, topics, hits } = shown;
    selected = flatten(topics).find(({ id }) => id === topic) ?? null;
    const isComparing = view === "compare";
    byId("topics").hidden = isComparing;
    byId("compare").hidden = !isComparing;
    byId("tab-topics").ariaPressed = !isComparing;
    byId("tab-compare").ariaPressed = isComparing;
    fill(byId("summary"), summary(shown));
    fill(
      byId("warnings"),
      warnings(result).map((text) => h("li", {}, text)),
    );
    if (isComparing) {
      drawComparison(byId("comparison"), result, topics, selected, select);
    } else {
      drawMap();
      showTree(topics, selected);
      drawDetails(byId("details"), result, selected, ban);
    }
    fill(byId("hits-heading"), hitsHeading(hits, selected, select));
    showHits(hits, topicsByPosition(unfolded(topics, selected)), selected);
  };
}

function prepare(answer) {
  const topics = topicsOf(answer.result);
  const hits = answer.hits.map((hit) => readHit(hit, answer.result.fields));
  return { ...answer, answer, topics, hits };
}

function summary({ result, hits, total }) {
  const clustered =
    total > hits.length
      ? `the top ${hits.length.toLocaleString("en")} of ${count(total, "hit")}`
      : count(hits.length, "hit");
  return [
    h("strong", {}, count(result.clusters.length, "topic")),
    ` in ${clustered} · ${Math.round(result.took_ms).toLocaleString("en")} ms`,
  ];
}

function warnings(result) {
  const all = result.clusters.length
    ? result.warnings
    : ["These hits have too little in common for a topic.", ...result.warnings];
  return result.partial ? ["The result is partial.", ...all] : all;
}

function hitsHeading(hits, selected, select) {
  const crumb = (topic) =>
    h(
      "button",
      { class: "chip topic", style: tint(topic), title: "Remove this filter", onclick: () => select(topic.parent) },
      topic.label,
      icon("close"),
    );
  return [h("h2", {}, count(selected?.size ?? hits.length, "hit")), ancestry(selected).map(crumb)];
}
