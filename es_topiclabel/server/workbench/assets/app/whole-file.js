// Carries the topics of a file's top hits over to all its matches, as the engine does for an index.

import { call, Failure } from "./http.js";

const BATCH = 5_000;
const FOR_ASSIGNING = [
  ...["fields", "depth", "min_confidence", "assign_all", "label_case"],
  ...["stop_words", "synonyms", "ignore_values_of", "vector_field"],
];

const flatten = (clusters) => clusters.flatMap((cluster) => [cluster, ...flatten(cluster.clusters)]);

/** `positions` are those of all matches among the `records`, and `top` is the result for the first of them. */
export function overWholeFile(records, rowNumbers, positions, top, options) {
  const assigning = Object.fromEntries(FOR_ASSIGNING.map((name) => [name, options[name]]));
  const topics = options.topics ?? top.topic_set;
  const inTop = [...top.clusters.flatMap(({ documents }) => documents), ...top.unassigned];
  const window = new Set(inTop.map((one) => one.position)).size;
  let whole;

  /** A row without an id goes by its number. */
  function inFile(members, offset) {
    return members.map((one) => {
      const position = positions[offset + one.position];
      return { ...one, position, id: one.id ?? String(rowNumbers?.[position] ?? position + 1) };
    });
  }

  async function assign(signal) {
    const result = structuredClone(top);
    for (const cluster of flatten(result.clusters)) cluster.documents = inFile(cluster.documents, 0);
    result.unassigned = inFile(result.unassigned, 0);
    for (let from = window; from < positions.length; from += BATCH) {
      const documents = positions.slice(from, from + BATCH).map((at) => records[at]);
      const batch =
        top.clusters.length || options.topics
          ? await call("cluster", { body: { ...assigning, topics, measures: false, documents }, signal })
          : { clusters: [], unassigned: documents.map((_, position) => ({ position, id: null, index: null })) };
      if (batch.partial) throw new Failure("Not every row could be assigned", batch.warnings.join(" "));
      addBatch(result, batch, (members) => inFile(members, from));
    }
    for (const cluster of flatten(result.clusters)) cluster.size = cluster.documents.length;
    return result;
  }

  const result = async (signal) => (whole ??= await assign(signal));
  const membersOf = ({ key, isOther }) =>
    isOther ? whole.unassigned : flatten(whole.clusters).find((cluster) => cluster.key === key).documents;

  return {
    /** The result for all matches, with positions in the file. */
    result,
    /** The options and documents that assign the matches beyond the top hits. */
    rest: () => ({ ...assigning, documents: positions.slice(window).map((at) => records[at]) }),
    /** The result for the top hits, with counts as `count_all` gives them. */
    async counted(signal) {
      await result(signal);
      const inWindow = new Map(flatten(top.clusters).map(({ key, documents }) => [key, documents]));
      const count = ({ documents: all, ...cluster }) => {
        const documents = inWindow.get(cluster.key) ?? [];
        return {
          ...cluster,
          documents,
          size: documents.length,
          count: all.length,
          clusters: cluster.clusters.map(count),
        };
      };
      return { ...top, clusters: whole.clusters.map(count), other: { count: whole.unassigned.length } };
    },
    matches: async (topic, from, size) =>
      membersOf(topic)
        .slice(from, from + size)
        .map(({ position }) => records[position]),
  };
}

function addBatch(result, batch, inFile) {
  const add = (known, found) => {
    for (const { documents, clusters, ...cluster } of found) {
      // A topic of a kept set may have none of the top hits.
      if (!known.some(({ key }) => key === cluster.key))
        known.push({ ...cluster, id: cluster.key, documents: [], clusters: [] });
      const same = known.find(({ key }) => key === cluster.key);
      same.documents.push(...inFile(documents));
      add(same.clusters, clusters);
    }
  };
  add(result.clusters, batch.clusters);
  result.unassigned.push(...inFile(batch.unassigned));
}
