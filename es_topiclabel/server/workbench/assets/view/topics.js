// A result as the views need it: topics with a parent, a colour, an address and the positions of their hits.

const HUES = [255, 160, 55, 310, 205, 20, 125, 285, 90, 345, 185, 232];

/** With `isCounted`, a topic's `total` is its count over all matches; else it is the number of its hits. */
export function topicsOf(result, isCounted) {
  const toTopic = (cluster, name, parent, hue) => {
    const positions = cluster.documents.map((document) => document.position);
    const total = (isCounted ? cluster.count : null) ?? positions.length;
    // An address is made of names. A rank would point at another topic as soon as the hits change.
    const topic = { ...cluster, parent, hue, positions, total, address: parent ? `${parent.address} > ${name}` : name };
    topic.children = withNames(cluster.clusters).map(([child, name]) => toTopic(child, name, topic, hue));
    return topic;
  };
  const topics = withNames(result.clusters).map(([cluster, name], rank) =>
    toTopic(cluster, name, null, HUES[rank % HUES.length]),
  );
  const rest = {
    ...result.other,
    isOther: true,
    label: "Other",
    labels: [],
    documents: result.unassigned,
    clusters: [],
  };
  const other = toTopic(rest, "(other)", null, null);
  return other.total ? [...topics, other] : topics;
}

/** Some labelers give two siblings one label. The later one is then told apart by a number. */
function withNames(clusters) {
  const seen = new Map();
  return clusters.map((cluster) => {
    const label = cluster.label.toLowerCase();
    seen.set(label, (seen.get(label) ?? 0) + 1);
    return [cluster, seen.get(label) > 1 ? `${cluster.label} (${seen.get(label)})` : cluster.label];
  });
}

export const topicAt = (topics, address) =>
  flatten(topics).find((topic) => topic.address.toLowerCase() === address.toLowerCase()) ?? null;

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
