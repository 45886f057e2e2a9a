// A fair comparison: every labeler names the same topics, and none of those is hidden while they are judged.

import { flatten, topicsOf } from "../view/topics.js";
import { call } from "./http.js";
import { listed, without } from "./options.js";
import { soughtWords } from "./query-syntax.js";

const GROUP = "_compared_topic";
const OF_FINDING = [
  ...["algorithm", "labeler", "topics", "keep_topics", "depth", "max_clusters", "min_cluster_size", "assign_all"],
  ...["min_confidence", "window", "count_all"],
];

/** The source's answer, with every labeler that is compared. */
export async function searchAndCompare(source, query, options, signal) {
  // Such a labeler needs an option, a taxonomy, that would also change which topics are found.
  const needsOf = (name) => !options.taxonomy && source.operator.needs[`labeler:${name}`];
  const apart = listed(options.compare).filter(needsOf);
  const search = (more) =>
    source.search(
      query,
      { ...options, compare: listed(options.compare).filter((name) => !needsOf(name)), ...more },
      signal,
    );
  if (!listed(options.compare).length) return source.search(query, options, signal);
  const answer = await search();
  const { result, hits } =
    options.min_confidence && (apart.length || options.assign_all)
      ? await search({ min_confidence: 0, count_all: false })
      : answer;
  const compare = { ...result.compare };
  const notes = [...(answer.notes ?? [])];
  for (const name of result.clusters.length ? apart : []) {
    const own = { query: query.tree && soughtWords(query.tree), ...without(options, OF_FINDING), ...needsOf(name) };
    const label = async (siblings) => {
      const body = { ...own, labeler: name, compare: [name], group_by: GROUP, documents: inGroups(hits, siblings) };
      const named = await call("cluster", { body, signal });
      const idOf = new Map(named.clusters.map(({ id, group }) => [id, group]));
      const { clusters = [], measures = {} } = named.compare?.[name] ?? {};
      if (named.partial) notes.push(...named.warnings);
      const labeled = clusters.map((cluster) => ({ ...cluster, id: idOf.get(cluster.id) }));
      for (const { clusters: children } of siblings)
        if (children.length) labeled.push(...(await label(children)).clusters);
      return { clusters: labeled, measures };
    };
    compare[name] = await label(result.clusters);
  }
  return {
    ...answer,
    notes,
    result: { ...answer.result, measures: result.measures, compare: forShown(compare, result, answer.result) },
  };
}

/** Hiding topics renumbers the others, but leaves their keys. */
function forShown(compare, all, shown) {
  const idOfKey = new Map(flatten(topicsOf(shown)).map(({ key, id }) => [key, id]));
  const ids = new Map(flatten(topicsOf(all)).map(({ key, id }) => [id, idOfKey.get(key)]));
  const renumbered = (clusters) => clusters.map((one) => ({ ...one, id: ids.get(one.id) })).filter(({ id }) => id);
  return Object.fromEntries(
    Object.entries(compare).map(([name, one]) => [name, { ...one, clusters: renumbered(one.clusters) }]),
  );
}

function inGroups(hits, clusters) {
  const groups = hits.map(() => []);
  for (const { id, documents } of clusters) for (const { position } of documents) groups[position].push(id);
  const marked = (record, at) => ({ ...record, [GROUP]: groups[at] });
  return hits.map((hit, at) => (hit._source ? { ...hit, _source: marked(hit._source, at) } : marked(hit, at)));
}
