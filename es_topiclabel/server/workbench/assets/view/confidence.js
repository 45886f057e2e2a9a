// How far a name can be trusted: as a badge, and as a slider that hides the weak topics.

import { byId, h, percent } from "./dom.js";

export const CONFIDENCE = "The chance that a reader finds the name sound, and true of its hits.";
export const QUALITY = "The facet as a whole: good names that differ, narrow the hits down and cover them.";

const grade = (confidence) => (confidence >= 0.795 ? "high" : confidence >= 0.495 ? "fair" : "low");

export function badge(confidence) {
  if (typeof confidence !== "number") return null;
  return h("span", { class: `badge ${grade(confidence)}`, title: `Confidence. ${CONFIDENCE}` }, percent(confidence));
}

/** While the slider is dragged, the topics that would go fade. `set(least)` is called when it is let go. */
export function createSlider(set) {
  const slider = byId("min-confidence");
  function show(least) {
    slider.value = least;
    slider.style.setProperty("--least", (byId("least").value = percent(least)));
  }
  function preview() {
    show(slider.valueAsNumber);
    for (const element of document.querySelectorAll("[data-confidence]"))
      element.classList.toggle("fading", element.dataset.confidence < slider.valueAsNumber);
  }
  slider.oninput = preview;
  slider.onchange = () => set(slider.valueAsNumber);
  return show;
}

/** What `min_confidence` does, for a page that has no server to ask. */
export function withoutWeakTopics(result, least) {
  const strong = (clusters) =>
    clusters
      .filter(({ confidence }) => (confidence ?? 1) >= least)
      .map((cluster) => ({ ...cluster, clusters: strong(cluster.clusters) }));
  const clusters = strong(result.clusters);
  const members = (some) => some.flatMap((cluster) => cluster.documents);
  const left = new Map([...result.unassigned, ...members(result.clusters)].map((one) => [one.position, one]));
  for (const { position } of members(clusters)) left.delete(position);
  const unassigned = [...left.values()].map(({ strength, ...member }) => member);
  // Only the engine could count the matches that are now in no topic.
  const other = clusters.length === result.clusters.length ? result.other : undefined;
  return { ...result, clusters, other, unassigned: unassigned.sort((a, b) => a.position - b.position) };
}
