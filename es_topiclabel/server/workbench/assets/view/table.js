// The saved page's hits as CSV, each with the topic that the page shows. `--table` has the same columns.

import { ancestry, flatten, topicsOf } from "./topics.js";

const FORMULA_START = /^(?![-+]\d+([.,]\d+)?([eE][-+]?\d+)?$)(?=\s*[=+\-@]|[\t\r])/;

const cell = (value) =>
  typeof value === "string" ? `"${value.replace(FORMULA_START, "'").replaceAll('"', '""')}"` : (value ?? "");

export function asCsv({ result, hits, row_numbers: rowNumbers }) {
  const memberships = hits.map(() => []);
  for (const topic of flatten(topicsOf(result)).filter(({ isOther }) => !isOther)) {
    const inChildren = new Set(topic.children.flatMap(({ positions }) => positions));
    const name = ancestry(topic)
      .map(({ label }) => label)
      .join(" > ");
    for (const { position, strength = 0 } of topic.documents)
      if (!inChildren.has(position)) memberships[position].push({ name, strength, confidence: topic.confidence });
  }
  for (const topics of memberships) topics.sort((a, b) => b.strength - a.strength);
  const unused = (name) => (result.fields.some((field) => field.toLowerCase() === name) ? unused(`${name}_2`) : name);
  const columns = [
    hits.some((hit) => hit._id) && [unused("_id"), (at) => hits[at]._id],
    ...result.fields.map((field) => [field, (at) => hits[at]._source[field]]),
    rowNumbers && [unused("row"), (at) => rowNumbers[at]],
    [unused("topic"), (at) => memberships[at][0]?.name],
    [unused("confidence"), (at) => memberships[at][0]?.confidence],
    [
      unused("further_topics"),
      (at) =>
        memberships[at]
          .slice(1)
          .map(({ name }) => name)
          .join("; "),
    ],
  ].filter(Boolean);
  const rows = [columns.map(([name]) => name), ...hits.map((_, at) => columns.map(([, valueAt]) => valueAt(at)))];
  // Without the byte-order mark Excel does not read UTF-8.
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}
