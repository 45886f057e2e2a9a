// The sources on offer: the engine's indices, the sample, and files that were dropped on the page.

import { byId, fill, h } from "./dom.js";
import { call } from "./http.js";
import { indexNames, indexSource, recordSource } from "./sources.js";

const OTHER_INDEX = "other";

export async function createLibrary(hasEngine, choose) {
  // A login may search an index and yet not list any.
  const [sample, indices] = await Promise.all([
    call("workbench/sample"),
    hasEngine ? indexNames().catch(() => []) : [],
  ]);
  const sources = new Map([["sample", recordSource(sample.records, sample.queries)]]);
  for (const name of indices) sources.set(`index:${name}`, indexSource(name));
  let current;

  byId("source").onchange = ({ target }) => {
    if (target.value !== OTHER_INDEX) return choose(target.value);
    const name = prompt("An index, an alias or a pattern, such as news-*")?.trim();
    target.value = current;
    if (name) choose(`index:${name}`);
  };

  return {
    first: indices.length ? `index:${indices[0]}` : "sample",
    /** Show `key` as chosen. A file is gone after a reload, and then there is no source. */
    open(key) {
      if (hasEngine && key.startsWith("index:") && !sources.has(key)) sources.set(key, indexSource(nameOf(key)));
      current = key;
      drawChoices([...new Set([...sources.keys(), key])], key, hasEngine);
      return sources.get(key);
    },
    async add(file) {
      const { records, warnings } = await call(`workbench/records?name=${encodeURIComponent(file.name)}`, {
        body: file,
      });
      sources.set(`file:${file.name}`, { ...recordSource(records), warnings, size: records.length });
      return `file:${file.name}`;
    },
  };
}

export const nameOf = (key) => (key === "sample" ? "Sample" : key.slice(key.indexOf(":") + 1));

function drawChoices(keys, chosen, hasEngine) {
  const options = (test) =>
    keys.filter(test).map((key) => h("option", { value: key, selected: key === chosen }, nameOf(key)));
  const isIndex = (key) => key.startsWith("index:");
  fill(
    byId("source"),
    hasEngine &&
      h("optgroup", { label: "Indices" }, options(isIndex), h("option", { value: OTHER_INDEX }, "Another index…")),
    h(
      "optgroup",
      { label: "Files" },
      options((key) => !isIndex(key)),
    ),
  );
}
