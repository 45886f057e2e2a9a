// Several labelers' names for the same topics, side by side, above their measures.

import { count, fill, h } from "./dom.js";
import { figure, inOrder, meaning, measureName, meter } from "./measures.js";
import { ancestry, tint, UNASSIGNED, unfolded } from "./topics.js";

const FAMILIES = { phrases: "Label quality", terms: "The labels' words" };

export function drawComparison(element, result, topics, selected, select) {
  const columns = [
    { name: result.labeler, measures: result.measures, labelsOf: (topic) => topic.labels },
    ...Object.entries(result.compare ?? {}).map(([name, { clusters, measures }]) => ({
      name,
      measures,
      labelsOf: (topic) => clusters.find(({ id }) => id === topic.id)?.labels ?? [],
    })),
  ];
  const topicRow = (topic) =>
    h(
      "tr",
      {
        class: topic === selected && "selected",
        style: tint(topic),
        onclick: () => select(topic === selected ? null : topic),
      },
      h(
        "th",
        { scope: "row", style: { "--level": ancestry(topic).length - 1 } },
        h(
          "button",
          { class: "chip topic", "data-key": topic.id, "aria-pressed": String(topic === selected) },
          count(topic.size, "hit"),
        ),
      ),
      columns.map((column) => labelCell(column.labelsOf(topic))),
    );
  fill(
    element,
    h(
      "table",
      { style: { "--columns": columns.length } },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          ["Topic", ...columns.map(({ name }) => name)].map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        {},
        unfolded(topics, selected)
          .filter((topic) => topic.id !== UNASSIGNED)
          .map(topicRow),
      ),
      Object.keys(FAMILIES).map((family) => result.measures?.[family] && measureRows(family, columns)),
    ),
  );
}

function labelCell([first, ...others]) {
  if (!first) return h("td", { class: "muted" }, "No label");
  const runnersUp = others.map((label) => label.text).join(", ");
  const relevance = first.measures?.relevance;
  return h(
    "td",
    {},
    h("strong", {}, first.text),
    h("small", { title: runnersUp }, runnersUp),
    relevance !== undefined &&
      h("span", { class: "value", title: "Relevance, out of 6" }, meter("relevance", relevance), figure(relevance)),
  );
}

function measureRows(family, columns) {
  const row = ([name]) => {
    const values = columns.map(({ measures }) => measures?.[family]?.[name] ?? null);
    const defined = values.filter((value) => value !== null);
    const best = new Set(defined.map(figure)).size > 1 ? figure(Math.max(...defined)) : null;
    return (
      defined.length > 0 &&
      h(
        "tr",
        {},
        h("th", { scope: "row", title: meaning(family, name) }, measureName(name)),
        values.map((value) =>
          h(
            "td",
            { class: figure(value) === best && "best" },
            h("span", { class: "value" }, meter(name, value), figure(value)),
          ),
        ),
      )
    );
  };
  return h(
    "tbody",
    { class: "figures" },
    h("tr", {}, h("th", { scope: "rowgroup", colspan: columns.length + 1 }, FAMILIES[family])),
    inOrder(family, columns[0].measures[family]).map(row),
  );
}
