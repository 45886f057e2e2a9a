// The head of the hit list: the chosen topic with its confidence and summary, or the result as a whole.

import { badge, CONFIDENCE, QUALITY } from "./confidence.js";
import { count, fill, h, icon, numeral, percent, sentenceCase } from "./dom.js";
import { measureList } from "./measures.js";
import { windowOf } from "./summary.js";
import { tint } from "./topics.js";

/** `actions(topic, shown)` gives the buttons that change a topic, on a page that can. */
export function createDetails(element, { select, actions }) {
  let areMeasuresOpen = false;

  const disclosure = (...content) =>
    h(
      "details",
      { open: areMeasuresOpen, ontoggle: ({ target }) => (areMeasuresOpen = target.open) },
      h("summary", { "data-key": "measures" }, "Measures"),
      content,
    );

  function ofTopic(shown, topic, rank = 0) {
    const label = topic.labels[rank];
    const choice = ({ text }, at) =>
      h(
        "button",
        {
          class: "chip topic",
          "data-key": `label-${at}`,
          "aria-pressed": String(at === rank),
          onclick: () => fill(element, ofTopic(shown, topic, at)),
        },
        text,
      );
    const back = topic.parent ? `Back to “${topic.parent.label}”` : "Show all hits";
    return h(
      "div",
      { class: "chosen", style: tint(topic) },
      h(
        "header",
        {},
        h("h2", { dir: "auto" }, topic.label),
        h(
          "button",
          { class: "quiet", title: back, "aria-label": back, onclick: () => select(topic.parent) },
          icon("close"),
        ),
      ),
      h("p", { class: "facts" }, confidenceFact(topic.confidence, "confidence"), h("span", {}, extent(shown, topic))),
      topic.summary && h("p", { class: "topic-summary", dir: "auto" }, topic.summary),
      label && [
        origin(label),
        h("div", { class: "actions" }, actions?.(topic, shown)),
        (topic.labels.length > 1 || Object.keys(label.measures).length > 0) &&
          disclosure(
            topic.labels.length > 1 &&
              h("div", { class: "chips", role: "group", "aria-label": "Ranked labels" }, topic.labels.map(choice)),
            measureList("phrases", label.measures),
          ),
      ],
    );
  }

  function ofResult(shown) {
    const { result, hits, total } = shown;
    const { facet, phrases, terms } = result.measures;
    return h(
      "div",
      {},
      h(
        "header",
        {},
        h("h2", {}, total > hits.length ? `${sentenceCase(windowOf(shown))} hits` : count(hits.length, "hit")),
      ),
      facet &&
        result.clusters.length > 0 &&
        h(
          "p",
          { class: "facts" },
          h("span", { title: QUALITY }, h("strong", {}, percent(facet.quality)), " quality"),
          confidenceFact(facet.confidence, "mean confidence"),
        ),
      phrases &&
        result.clusters.length > 0 &&
        disclosure(
          h("h3", {}, "The facet as a whole"),
          measureList("facet", facet),
          h("h3", {}, "The mean over all labels"),
          measureList("phrases", phrases),
          h("h3", {}, "The labels' words"),
          measureList("terms", terms),
        ),
    );
  }

  return (shown, topic) => fill(element, topic ? ofTopic(shown, topic) : ofResult(shown));
}

function confidenceFact(confidence, name) {
  return typeof confidence === "number" && h("span", { title: CONFIDENCE }, badge(confidence), ` ${name}`);
}

function extent(shown, { total, positions, isOther }) {
  const size = `${count(total, "hit")}${isOther ? " in no topic" : ""}`;
  return shown.isCounted ? `${size}, ${numeral(positions.length)} of them in ${windowOf(shown)}` : size;
}

function origin({ origin }) {
  return origin?.path && h("p", { class: "muted" }, `From the taxonomy: ${[origin.path].flat().join(" › ")}`);
}
