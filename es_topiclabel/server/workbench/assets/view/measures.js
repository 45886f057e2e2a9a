// Measures, each with a bar and a plain sentence.

import { CONFIDENCE, QUALITY } from "./confidence.js";
import { h, sentenceCase } from "./dom.js";

const MEANINGS = {
  facet: {
    quality: QUALITY,
    confidence: CONFIDENCE,
    coverage: "The share of the hits that are in some topic.",
    narrowing: "No topic holds most of the hits.",
    distinctness: "No two topics are alike.",
  },
  phrases: {
    relevance: "The six measures below together, out of 6.",
    comprehensibility: "It is a noun phrase of a readable length.",
    coverage: "More of the topic's hits contain it than other phrases.",
    discrimination: "It is common in this topic and rare in the others.",
    minimal_overlap: "The hits that contain it are in no other topic.",
    uniqueness: "No other topic has the same label.",
    non_redundancy: "The topic's other labels say something else.",
    ndcg: "How near each topic's ranked labels come to a perfect list.",
  },
  terms: {
    uniqueness: "Topics share no label words.",
    coverage: "A topic's hits contain its label's words.",
    expressiveness: "Label words are the prominent words of their hits.",
    discrimination: "Label words are rare in other topics.",
    contiguity: "Label words stand next to each other in the hits.",
    hierarchical_consistency: "A sub-topic's label narrows its parent's.",
    irredundancy: "No two words of a label mean the same.",
  },
};

// The papers use three names twice: for a label as a phrase, and for its words.
const NAMES = {
  facet: { coverage: "Hits in a topic" },
  phrases: { ndcg: "NDCG", non_redundancy: "Non-redundancy" },
  terms: { uniqueness: "Word uniqueness", coverage: "Word coverage", discrimination: "Word discrimination" },
};

export const measureName = (family, name) => NAMES[family][name] ?? sentenceCase(name);

export const meaning = (family, name) => MEANINGS[family]?.[name] ?? "A plugin's own measure.";

export const figure = (value) => (typeof value === "number" ? value.toFixed(2) : "–");

/** A family's measures as `[name, value]`, the standard ones first. */
export function inOrder(family, values) {
  const names = new Set([...Object.keys(MEANINGS[family] ?? {}), ...Object.keys(values ?? {})]);
  return [...names].filter((name) => values?.[name] !== undefined).map((name) => [name, values[name]]);
}

export function meter(name, value) {
  const share = Math.min(Math.max((value ?? 0) / (name === "relevance" ? 6 : 1), 0), 1);
  return h("span", { class: "meter", style: { "--share": share } });
}

export function measureList(family, values) {
  const entry = ([name, value]) =>
    h(
      "div",
      { class: "measure" },
      h("dt", {}, measureName(family, name)),
      h("dd", { class: "value", title: value === null && "Not defined here" }, meter(name, value), figure(value)),
      h("dd", { class: "meaning" }, meaning(family, name)),
    );
  return h("dl", { class: "measures" }, inOrder(family, values).map(entry));
}
