// An index as a source of hits. The engine is reached through the proxy, with the browser's own login.

import { numeral } from "../view/dom.js";
import { fieldsOfIndex, pathOf } from "./fields.js";
import { call, Failure } from "./http.js";
import { listed } from "./options.js";
import { toDsl } from "./query-dsl.js";
import { checkFields } from "./query-syntax.js";
import { datesInIndex } from "./trends.js";

const RESULT_WINDOW = /Result window is too large.*?\[(\d+)\]/;
const WINDOW = 100;
const SAMPLE = 10_000;

export async function indexNames(signal) {
  const { indices, aliases, data_streams: streams = [] } = await call("../_resolve/index/*", { signal });
  return [...indices, ...aliases, ...streams]
    .map(({ name }) => name)
    .filter((name) => !name.startsWith("."))
    .sort();
}

export async function openIndex(index, signal) {
  const base = `../${encodeURIComponent(index)}`;
  const operator = await call(`workbench/defaults?index=${encodeURIComponent(index)}`, { signal });
  const fields = await fieldsOfIndex(base, operator.defaults, signal);
  let mostHits = Infinity;

  function bodyOf({ body, tree }, options) {
    if (tree) checkFields(tree, fields.all);
    const stored = fields.stored.length && { stored_fields: fields.stored, ...(fields.hasSource && { _source: true }) };
    return {
      track_total_hits: true,
      ...stored,
      ...(body ?? { query: toDsl(tree, listed(options.fields), fields.nestedPath) }),
    };
  }

  /** An index's `max_result_window` shows only when it is passed. `request()` is then asked again. */
  async function send(request, signal) {
    try {
      return await call(`${base}/_search`, { body: request(), signal });
    } catch (error) {
      const limit = Number(RESULT_WINDOW.exec(error.message)?.[1]);
      if (!(limit < mostHits)) throw error;
      mostHits = limit;
      return send(request, signal);
    }
  }

  async function matches(body, topics, topic, from, size) {
    const ext = { ...body.ext, topiclabel: { ...topics, selected: [topic.key] } };
    const request = () => {
      if (from >= mostHits)
        throw new Failure("", `The index gives only the first ${numeral(mostHits)}. Narrow the query to see the rest.`);
      return { ...body, from, size: Math.min(size, mostHits - from), ext };
    };
    return (await send(request)).hits.hits;
  }

  return {
    operator,
    fields,
    dateFields: () => fields.dates,
    window: (_, operators) => Math.min(operators ?? WINDOW, mostHits),

    async search(query, options, signal) {
      const body = bodyOf(query, options);
      const request = () => {
        const window = Math.min(options.window, mostHits);
        return { ...body, size: window, ext: { ...body.ext, topiclabel: { ...options, window } } };
      };
      const reply = await send(request, signal);
      const result = reply.ext.topiclabel;
      const hits = inWindowOrder(reply.hits.hits, result);
      const total = reply.hits.total?.value ?? hits.length;
      const isCut = options.window > mostHits && total > mostHits;
      const { depth, min_confidence } = options;
      const topics = {
        fields: options.fields,
        depth,
        min_confidence,
        topics: result.topic_set,
        window: 1,
        measures: false,
      };
      return {
        result,
        hits,
        total,
        isLowerBound: reply.hits.total?.relation === "gte",
        notes: isCut ? [`The window was cut to ${numeral(mostHits)} hits, the index's max_result_window.`] : [],
        request: { path: `${base}/_search`, index, body: request() },
        matches: (topic, from, size) => matches(body, topics, topic, from, size),
        dates: (time, interval, signal) =>
          datesInIndex(body, topics, time, interval, (request) => send(() => request, signal), matches),
        table: () => ({ documents: hits, result }),
        tableScope: total > hits.length ? `The top ${numeral(hits.length)} hits` : "Every hit",
      };
    },

    /** Documents drawn evenly from all matches, with only their text. */
    async sample(query, options, signal) {
      const { query: matching = { match_all: {} }, post_filter, stored_fields } = bodyOf(query, options);
      const random = { query: matching, random_score: { seed: 1, field: "_seq_no" }, boost_mode: "replace" };
      const text = { stored_fields, ...(fields.hasSource && { _source: listed(options.fields).map(pathOf) }) };
      const request = () => ({
        query: { function_score: random },
        post_filter,
        ...text,
        size: Math.min(SAMPLE, mostHits),
      });
      return (await send(request, signal)).hits.hits;
    },
  };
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
  // If clustering failed outright, the result names no hit.
  return ordered.length ? ordered : hits;
}
