// Several labelers side by side: which is best, their totals, and their names for the same topics.

import { badge, CONFIDENCE, meanConfidence } from "./confidence.js";
import { count, fill, h, percent } from "./dom.js";
import { figure, inOrder, meaning, measureName } from "./measures.js";
import { ancestry, tint, unfolded } from "./topics.js";

export function createComparison(element, verdict, select) {
  let areMeasuresOpen = false;

  return function show(shown, selected) {
    const columns = columnsOf(shown);
    const toggle = () => {
      areMeasuresOpen = !areMeasuresOpen;
      show(shown, selected);
    };
    const measures = h(
      "button",
      { class: "link", "data-key": "all-measures", "aria-expanded": String(areMeasuresOpen), onclick: toggle },
      areMeasuresOpen ? "Fewer measures" : "All measures",
    );
    const headings = ["Labeler", ...columns.map(({ name }) => name)].map((name) => h("th", { scope: "col" }, name));
    const topics = unfolded(shown.topics, selected).filter((topic) => !topic.isOther);
    fill(verdict, verdictOn(columns));
    fill(
      element,
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, headings)),
        h(
          "tbody",
          { class: "figures" },
          figureRow(
            "Confidence",
            CONFIDENCE,
            columns.map(({ confidence }) => confidence),
            percent,
          ),
          measureRows(columns, areMeasuresOpen),
          shown.result.measures.phrases && h("tr", {}, h("td", { colspan: columns.length + 1 }, measures)),
        ),
        h(
          "tbody",
          { class: "names" },
          topics.map((topic) => topicRow(topic, columns, selected, select)),
        ),
      ),
    );
  };
}

function columnsOf({ result, topics }) {
  const column = (name, measures, named) => {
    const confidence = meanConfidence(topics.filter((topic) => !topic.isOther).map(named));
    return { name, measures, named, confidence };
  };
  return [
    column(result.labeler ?? "shown", result.measures, (topic) => topic),
    ...Object.entries(result.compare ?? {}).map(([name, { clusters, measures }]) =>
      column(name, measures, (topic) => clusters.find(({ id }) => id === topic.id)),
    ),
  ];
}

function verdictOn(columns) {
  const ranked = columns.filter(({ confidence }) => confidence !== null).sort((a, b) => b.confidence - a.confidence);
  if (ranked.length < 2) return "Choose a labeler to compare with.";
  const best = ranked.filter(({ confidence }) => percent(confidence) === percent(ranked[0].confidence));
  const next = ranked[best.length];
  const names = new Intl.ListFormat("en").format(best.map(({ name }) => name));
  return [
    h("strong", {}, `${names} ${best.length > 1 ? "name these topics best" : "names these topics best"}`),
    `, with a mean confidence of ${percent(best[0].confidence)}.`,
    next && ` Next is ${next.name}, with ${percent(next.confidence)}.`,
  ];
}

function measureRows(columns, all) {
  return ["phrases", "terms"].map((family) =>
    inOrder(family, columns[0].measures[family])
      .filter(([name]) => all || name === "relevance")
      .map(([name]) => {
        const values = columns.map(({ measures }) => measures[family]?.[name] ?? null);
        return figureRow(measureName(family, name), meaning(family, name), values, figure);
      }),
  );
}

function figureRow(name, title, values, format) {
  const defined = values.filter((value) => value !== null);
  const best = new Set(defined.map(format)).size > 1 ? format(Math.max(...defined)) : null;
  const cell = (text) => h("td", { class: text === best && "best" }, text);
  const cells = values.map((value) => cell(value === null ? "–" : format(value)));
  return defined.length > 0 && h("tr", {}, h("th", { scope: "row", title }, name), cells);
}

function topicRow(topic, columns, selected, select) {
  const isSelected = topic === selected;
  const chip = { class: "chip topic", "data-key": topic.address, "aria-pressed": String(isSelected) };
  return h(
    "tr",
    { class: isSelected && "selected", style: tint(topic), onclick: () => select(isSelected ? null : topic) },
    h(
      "th",
      { scope: "row", style: { "--level": ancestry(topic).length - 1 } },
      h("button", chip, count(topic.total, "hit")),
    ),
    columns.map(({ named }) => labelCell(named(topic))),
  );
}

function labelCell({ labels: [first, ...others], confidence } = { labels: [] }) {
  if (!first) return h("td", { class: "muted" }, "No label");
  const runnersUp = others.map((label) => label.text).join(", ");
  return h("td", {}, h("strong", {}, first.text), h("small", { title: runnersUp }, runnersUp), badge(confidence));
}
