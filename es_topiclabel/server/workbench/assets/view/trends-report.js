// The entry point of the file that `trends --html` writes.

import "./theme.js";
import { byId, count, fill, h } from "./dom.js";
import { downloadJson } from "./download.js";
import { createHitList } from "./hit-list.js";
import { readHit } from "./hit-text.js";
import { showTrends } from "./trends.js";

const { trends, fields, hits } = JSON.parse(byId("answer").textContent);
const byKey = new Map(trends.topics.map((topic, at) => [topic.key, { ...topic, hits: hits[at] }]));
const addressOf = ({ label, parent }) => (parent ? `${addressOf(byKey.get(parent))} > ${label}` : label);
const topics = trends.topics.map((topic) => ({ key: topic.key, label: topic.label, address: addressOf(topic) }));
const showHits = createHitList(byId("hits"));

/** The page holds only some documents of each period. The latest come first. */
async function page(key, period, from, size) {
  const kept = byKey.get(key).hits;
  return (kept[period] ?? kept.toReversed().flat()).slice(from, from + size).map((hit) => readHit(hit, fields));
}

function show({ topic, period }) {
  const selected = topics.find(({ address }) => address === topic);
  if (showTrends({ ...trends, page }, topics, { selected, period }, show, showHits)) return;
  fill(byId("details"), h("div", { class: "muted" }, "Click a topic, or one of its bars, to read its documents."));
  showHits({ total: 0, page: async () => [] });
}

const total = trends.totals.reduce((sum, number) => sum + number, 0);
const tally = Object.entries(Object.groupBy(trends.topics, ({ trend }) => trend));
fill(
  byId("summary"),
  h("strong", {}, count(total, "document")),
  tally.map(([trend, some]) => ` · ${some.length} ${trend}`),
);
fill(
  byId("warnings"),
  trends.warnings.map((text) => h("li", {}, text)),
);
byId("export-json").onclick = () => downloadJson("trends.json", trends);
byId("export-json").querySelector("small").textContent = "Counts and verdicts, as --json gives them";
for (const id of ["tabs", "tools", "topics", "export-table", "export-set"]) byId(id).hidden = true;
for (const id of ["result", "trends"]) byId(id).hidden = false;
show({ topic: topics[0]?.address });
