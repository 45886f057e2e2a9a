// Where hits come from. A source lists its text fields, and answers a query with `{result, hits, total, request}`.

import { textPaths } from "./hit-text.js";
import { call } from "./http.js";

export async function indexNames() {
  const { indices, aliases, data_streams: streams = [] } = await call("../_resolve/index/*");
  return [...indices, ...aliases, ...streams]
    .map(({ name }) => name)
    .filter((name) => !name.startsWith("."))
    .sort();
}

export function indexSource(index) {
  const base = `../${encodeURIComponent(index)}`;
  let fields;
  return {
    fields: () => (fields ??= call(`${base}/_field_caps?fields=*`).then(textFields, () => [])),
    async search(words, options, signal) {
      const text = {
        query: words,
        default_operator: "and",
        lenient: true,
        ...(options.fields && { fields: options.fields }),
      };
      const body = {
        query: words ? { simple_query_string: text } : { match_all: {} },
        size: options.window,
        ext: { topiclabel: options },
      };
      const reply = await call(`${base}/_search`, { body, signal });
      const result = reply.ext.topiclabel;
      const { hits, total } = reply.hits;
      if (hits.length && !result.clusters?.length && !result.unassigned?.length)
        throw new Error(result.warnings.join(" "));
      return {
        result,
        hits: inWindowOrder(hits, result),
        total: total?.value,
        request: { path: `${base}/_search`, index, body },
      };
    },
  };
}

/** The records stay in the page, because the server keeps nothing between requests. */
export function recordSource(records, queries = []) {
  let last = {};
  return {
    queries,
    fields: async () => textPaths(records),
    async search(words, { window, count_all: _, ...options }, signal) {
      if (last.words !== words || last.window !== window) {
        const { hits } = await call("workbench/search", {
          body: { documents: records, query: words, size: window },
          signal,
        });
        last = { words, window, hits: hits.hits, total: hits.total.value };
      }
      const { hits, total } = last;
      const body = { ...(words && { query: words }), ...options, documents: hits };
      return { result: await call("cluster", { body, signal }), hits, total, request: { path: "cluster", body } };
    },
  };
}

function textFields({ fields }) {
  const isText = (name) => ["text", "match_only_text"].some((type) => type in fields[name]);
  // A multi-field, such as `title.english`, is indexed but not in `_source`.
  const parent = (name) => fields[name.split(".").slice(0, -1).join(".")];
  const isStored = (name) => !parent(name) || "object" in parent(name) || "nested" in parent(name);
  return Object.keys(fields)
    .filter((name) => isText(name) && isStored(name))
    .sort();
}

/** The page and the window may be two searches, and replicas can rank tied hits differently. */
function inWindowOrder(hits, { clusters, unassigned }) {
  const key = (index, id) => JSON.stringify([index, id]);
  const byKey = new Map(hits.map((hit) => [key(hit._index, hit._id), hit]));
  const ordered = [];
  for (const { position, index, id } of [...clusters.flatMap((cluster) => cluster.documents), ...unassigned]) {
    const inPlace = hits[position]?._id === id && hits[position]?._index === index;
    ordered[position] = inPlace ? hits[position] : (byKey.get(key(index, id)) ?? { _id: id, _source: {} });
  }
  return ordered;
}
