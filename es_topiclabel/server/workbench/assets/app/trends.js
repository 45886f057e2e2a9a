// The Trends view: a file's rows are counted here, an index's by the engine, and the server judges the counts.

import { byId, fill, h } from "../view/dom.js";
import { readHit, strings } from "../view/hit-text.js";
import { call, Failure } from "./http.js";

const INTERVALS = ["day", "week", "month", "quarter", "year"];
const ORDERS = { "": "As the dates show", day: "Day first", month: "Month first" };
const LIKE_A_DATE = /^\d{1,4}[-./]\d\d?[-./]\d|^[12]\d{9}(\d{3})?(\.\d+)?$|^.{0,30}\b(19|20)\d\d\b.{0,20}$/;
const NAMED_AS_A_DATE = /creat|date|time/i;

const withParents = (clusters, parent = null) =>
  clusters.flatMap((cluster) => [{ ...cluster, parent }, ...withParents(cluster.clusters, cluster.key)]);

const dateOf = (record, field) => strings(record._source ?? record, field.toLowerCase())[0] ?? "";

/** What `showTrends` takes, with the settings that it was made by. A failure leaves the settings to be changed. */
export async function findTrends(source, { dates, result }, state, signal) {
  const fields = source.dateFields();
  const time = state.time || (fields.find((name) => NAMED_AS_A_DATE.test(name)) ?? fields[0] ?? "");
  const offered = [...new Set([...fields, ...(source.fields.dates ? [] : source.fields.all)])];
  const settings = { offered, time, interval: state.interval || "month", order: state.order };
  if (!time) return { settings, problem: "Trends need a field with dates, and none was found." };
  if (!result.clusters.length) return { settings };
  try {
    const { totals, topics, matches } = await dates(time, settings.interval, signal);
    const order = state.order && { day_first: state.order === "day" };
    const rows = topics.map(({ key, label, parent, counts }) => [key, label, parent, counts]);
    const body = { totals, topics: rows, interval: settings.interval, ...order };
    const found = await call("workbench/trends", { body, signal });
    const page = async (key, period, from, size) =>
      (await matches(found, key, period, from, size)).map((hit) => readHit(hit, result.fields));
    return { ...found, settings, page };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const problem = error.message.replace(/Choose with --day-first.*/, "Choose their order above.");
    return { settings: { ...settings, asksOrder: problem !== error.message }, problem };
  }
}

export function drawTrendSettings({ settings: { offered, time, interval, order, asksOrder } }, navigate) {
  const choice = (name, key, chosen, entries) =>
    h(
      "label",
      {},
      name,
      h(
        "select",
        { "data-key": key, onchange: ({ target }) => navigate({ [key]: target.value, period: "" }) },
        entries.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
      ),
    );
  const plain = (names) => names.map((name) => [name, name]);
  fill(
    byId("trend-settings"),
    choice("Dates in", "time", time, plain([...new Set([time, ...offered])])),
    choice("By", "interval", interval, plain(INTERVALS)),
    (asksOrder || order) && choice("Order", "order", order, Object.entries(ORDERS)),
  );
}

/** The fields whose first values look like dates. The server is the one to read them. */
export function dateFieldsOf(records, fields) {
  return fields.filter((field) => {
    const values = records.slice(0, 200).flatMap((record) => dateOf(record, field) || []);
    return values.filter((value) => LIKE_A_DATE.test(value)).length > values.length / 2;
  });
}

/** `whole` is the result for all matches, which are at `positions` among the `records`. */
export function datesInFile(records, positions, whole, time) {
  const dates = records.map((record) => dateOf(record, time));
  const tally = (some) => {
    const counts = Object.create(null);
    for (const at of some) counts[dates[at]] = (counts[dates[at]] ?? 0) + 1;
    return counts;
  };
  const topics = withParents(whole.clusters).map((topic) => {
    const members = topic.documents.map(({ position }) => position);
    return { ...topic, members, counts: tally(members) };
  });
  const matches = ({ places }, key, period, from, size) =>
    topics
      .find((topic) => topic.key === key)
      .members.filter((at) => (period < 0 ? Object.hasOwn(places, dates[at]) : places[dates[at]] === period))
      .slice(from, from + size)
      .map((at) => records[at]);
  return { totals: tally(positions), topics, matches };
}

/** `options` make the search a facet of the shown topics. */
export async function datesInIndex(body, options, time, interval, search, matchesOf) {
  const histogram = { field: time, calendar_interval: interval, min_doc_count: 1, format: "yyyy-MM-dd" };
  const periods = { date_histogram: histogram };
  const all = {
    filter: body.post_filter ?? { match_all: {} },
    aggs: { periods, undated: { missing: { field: time } } },
  };
  const ext = { ...body.ext, topiclabel: { ...options, topic_aggs: { periods } } };
  const reply = await search({ ...body, size: 0, aggs: { all }, ext });
  const { clusters, warnings, warning_codes: codes } = reply.ext.topiclabel;
  const failed = codes.findIndex((code) =>
    ["counting_failed", "topic_aggs_failed", "incomplete_counts"].includes(code),
  );
  if (failed >= 0) throw new Failure("", warnings[failed]);
  const tally = ({ periods }) => Object.fromEntries(periods.buckets.map((one) => [one.key_as_string, one.doc_count]));
  const matches = ({ edges }, key, period, from, size) => {
    const [gte, lt] = period < 0 ? [edges[0], edges.at(-1)] : edges.slice(period);
    const filter = [{ range: { [time]: { gte, lt, format: "yyyy-MM-dd" } } }, all.filter];
    return matchesOf({ ...body, post_filter: { bool: { filter } } }, options, { key }, from, size);
  };
  return {
    totals: { ...tally(reply.aggregations.all), "": reply.aggregations.all.undated.doc_count },
    topics: withParents(clusters).map((topic) => ({ ...topic, counts: tally(topic.aggregations) })),
    matches,
  };
}
