// Several labelers side by side: which is best, their totals, and their names for the same topics.

import { badge } from "./confidence.js";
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

/** One for each labeler, the best first. Their figures are of all topics, also the hidden ones. */
function columnsOf({ result }) {
  const columns = new Map([[result.labeler ?? "shown", { measures: result.measures, named: (topic) => topic }]]);
  for (const [name, { clusters, measures }] of Object.entries(result.compare ?? {})) {
    const named = (topic) => clusters.find(({ id }) => id === topic.id);
    if (!columns.has(name)) columns.set(name, { measures, named });
  }
  return [...columns]
    .map(([name, column]) => ({ name, ...column, ...column.measures.facet }))
    .sort((a, b) => (b.quality ?? 0) - (a.quality ?? 0) || (b.confidence ?? 0) - (a.confidence ?? 0));
}

function verdictOn(columns) {
  if (columns.length < 2) return "Choose a labeler to compare with.";
  if (!columns[0].quality)
    return columns[0].measures.facet
      ? "No labeler makes a useful facet."
      : "Ranking needs the measures, which are off.";
  const figures = ({ quality, confidence }) =>
    `a quality of ${percent(quality ?? 0)} and a mean confidence of ${percent(confidence ?? 0)}`;
  const best = columns.filter((column) => figures(column) === figures(columns[0]));
  const next = columns.find((column) => !best.includes(column));
  const names = new Intl.ListFormat("en").format(best.map(({ name }) => name));
  return [
    h("strong", {}, `${names} ${best.length > 1 ? "name these topics best" : "names these topics best"}`),
    `, with ${figures(best[0])}.`,
    next && ` Next is ${next.name}.`,
  ];
}

function measureRows(columns, all) {
  return (all ? ["facet", "phrases", "terms"] : ["facet"]).map((family) =>
    inOrder(family, columns[0].measures[family])
      .filter(([name]) => all || ["quality", "confidence"].includes(name))
      .map(([name]) => {
        const values = columns.map(({ measures }) => measures[family]?.[name] ?? null);
        const format = family === "facet" ? percent : figure;
        return figureRow(measureName(family, name), meaning(family, name), values, format);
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
