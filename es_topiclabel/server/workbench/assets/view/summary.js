// What the page says about a result as a whole: its size, its warnings, and why it has no topics.

import { count, h, numeral, percent, quoted } from "./dom.js";

// Each of these warnings is the reason, if there are no topics.
const CAUSES = {
  timeout: "The time ran out",
  unknown_field: "A field does not exist",
  no_text: "The hits have no text",
  no_groups: "There are no groups",
  low_confidence: "No topic is confident enough",
  plugin_failed: "A plugin failed",
  clustering_failed: "Clustering failed",
};

/** The hits that were clustered, where there are more. */
export const windowOf = ({ hits, is_sample: isSample }) =>
  `${isSample ? "a sample of" : "the top"} ${numeral(hits.length)}`;

export function summary(shown) {
  const { result, hits, total, isLowerBound, isCounted } = shown;
  const all = `${isLowerBound ? "at least " : ""}${count(total, "hit")}`;
  const scope = total > hits.length && !isCounted ? `${windowOf(shown)} of ${all}` : all;
  return [h("strong", {}, count(result.clusters.length, "topic")), ` in ${scope} · ${numeral(result.took_ms)} ms`];
}

/** The warnings that `whyNoTopics` does not already give. */
export function warnings({ result, notes = [] }) {
  const isCause = (at) => !result.clusters.length && result.warning_codes[at] in CAUSES;
  const partial = result.partial && result.clusters.length ? ["The result is partial."] : [];
  return [...partial, ...result.warnings.filter((_, at) => !isCause(at)), ...notes];
}

export function whyNoTopics(shown, reword) {
  const [title, text] = cause(shown);
  return [h("h2", {}, title), h("p", {}, reword(text))];
}

function cause({ result, hits, options }) {
  const { warnings, warning_codes: codes } = result;
  const code = codes.find((each) => each in CAUSES);
  if (code) return [CAUSES[code], warnings.filter((_, at) => codes[at] in CAUSES).join(" ")];
  if (options.min_cluster_size > hits.length)
    return ["Too few hits", `A topic needs ${options.min_cluster_size} hits, the minimum cluster size.`];
  const banned = [options.banned_labels ?? []].flat();
  const limits = [
    options.min_confidence > 0 && `a confidence of ${percent(options.min_confidence)} or more`,
    banned.length > 0 && `a name outside the banned labels (${quoted(banned.slice(-5))})`,
    options.min_cluster_size > 2 && `${options.min_cluster_size} hits or more`,
  ].filter(Boolean);
  if (limits.length) return ["The settings leave no topic", `No topic has ${limits.join(", and ")}.`];
  if (options.topics) return ["No topic fits", "None of these hits belongs to a topic of the set."];
  return ["No topics", hits.length > 1 ? "These hits have too little in common." : "One hit is too few for a topic."];
}
