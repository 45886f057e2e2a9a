// What is known about the chosen topic's labels, or about the whole result.

import { count, fill, h, icon } from "./dom.js";
import { measureList } from "./measures.js";
import { tint } from "./topics.js";

export function drawDetails(element, result, topic, ban, rank = 0) {
  if (!topic) return fill(element, overview(result));
  if (!topic.labels.length) {
    return fill(
      element,
      h("h2", {}, topic.label),
      h("p", { class: "muted" }, `${count(topic.size, "hit")} without a topic.`),
    );
  }
  const label = topic.labels[rank];
  const choice = ({ text }, index) =>
    h(
      "button",
      {
        class: "chip topic",
        style: tint(topic),
        "data-key": `label-${index}`,
        "aria-pressed": String(index === rank),
        onclick: () => drawDetails(element, result, topic, ban, index),
      },
      text,
    );
  fill(
    element,
    h(
      "header",
      {},
      h("h2", { dir: "auto" }, label.text),
      ban &&
        h(
          "button",
          { title: "Never show this label, and regroup", onclick: () => ban(label.text) },
          icon("ban"),
          "Ban label",
        ),
    ),
    topic.labels.length > 1 &&
      h("div", { class: "chips", role: "group", "aria-label": "Ranked labels" }, topic.labels.map(choice)),
    notes(topic, label).map((note) => h("p", { class: "muted" }, note)),
    measureList("phrases", label.measures, tint(topic)),
  );
}

function notes(topic, { origin }) {
  const confidence = typeof origin?.confidence === "number" ? `, with confidence ${origin.confidence.toFixed(2)}` : "";
  return [
    origin?.path && `From the taxonomy: ${[origin.path].flat().join(" › ")}${confidence}.`,
    typeof topic.count === "number" && `Its phrase is in ${topic.count.toLocaleString("en")} of all matches.`,
  ].filter(Boolean);
}

function overview({ measures }) {
  if (!measures?.phrases) return h("p", { class: "muted" }, "Measures are switched off.");
  const { phrases, terms } = measures;
  return [
    h("header", {}, h("h2", {}, "Label quality")),
    h("p", { class: "muted" }, "The mean over all labels. Choose a topic for its own."),
    measureList("phrases", phrases),
    h("h3", {}, "The labels' words"),
    measureList("terms", terms),
  ];
}
