// A result as the views need it: topics with a parent, a colour and the positions of their hits.

const HUES = [255, 160, 55, 310, 205, 20, 125, 285, 90, 345, 185, 232];

export const UNASSIGNED = "other";

export function topicsOf(result) {
  const topics = result.clusters.map((cluster, rank) => toTopic(cluster, null, HUES[rank % HUES.length]));
  if (result.unassigned.length) {
    const rest = { id: UNASSIGNED, label: "Other hits", labels: [], documents: result.unassigned, clusters: [] };
    topics.push(toTopic(rest, null, null));
  }
  return topics;
}

function toTopic(cluster, parent, hue) {
  const positions = cluster.documents.map((document) => document.position);
  const topic = { ...cluster, parent, hue, positions, size: positions.length };
  topic.children = (cluster.clusters ?? []).map((child) => toTopic(child, topic, hue));
  return topic;
}

export const flatten = (topics) => topics.flatMap((topic) => [topic, ...flatten(topic.children)]);

/** The top level, and the sub-topics along the way to `selected`. */
export const unfolded = (topics, selected) =>
  flatten(topics).filter(({ parent }) => !parent || ancestry(selected).includes(parent));

export const ancestry = (topic) => (topic ? [...ancestry(topic.parent), topic] : []);

export const tint = ({ hue }) => ({ "--hue": hue ?? 260, "--chroma": hue === null ? 0.08 : 1 });

/** For each position, those of a flat list of topics that hold it. Sub-topics stand in for their parents. */
export function topicsByPosition(topics) {
  const found = new Map();
  for (const topic of topics) {
    for (const position of topic.positions) {
      found.set(position, [...(found.get(position) ?? []).filter((other) => other !== topic.parent), topic]);
    }
  }
  return found;
}
