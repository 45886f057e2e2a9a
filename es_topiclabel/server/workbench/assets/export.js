// Saves the result as JSON, or as a sheet with a row for each hit in each of its topics.

import { h } from "./dom.js";
import { ancestry, flatten, topicsByPosition, topicsOf, UNASSIGNED } from "./topics.js";

export function exportJson({ result }) {
  download("topics.json", "application/json", JSON.stringify(result, null, 2));
}

export function exportCsv({ result, hits }) {
  const membership = topicsByPosition(flatten(topicsOf(result)));
  const rows = hits.flatMap((hit, position) =>
    membership.get(position).map((topic) => {
      const { strength } = topic.documents.find((document) => document.position === position);
      const path = ancestry(topic).map((each) => each.label);
      const assignment = topic.id === UNASSIGNED ? ["", "", ""] : [topic.id, path.join(" > "), strength];
      return [position, hit.id, ...assignment, ...hit.values];
    }),
  );
  const lines = [["position", "id", "cluster", "label", "strength", ...result.fields], ...rows];
  // Without the byte-order mark Excel does not read UTF-8.
  download("topics.csv", "text/csv", `\ufeff${lines.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("")}`);
}

function cell(value) {
  if (typeof value === "number") return value;
  // A spreadsheet would run these as formulas.
  const text = String(value ?? "").replace(/^(?=\s*[=+\-@]|[\t\r])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
