// Each topic's share over time, with a click to its documents. The workbench and the saved page share it.

import { byId, count, fill, h, icon, numeral } from "./dom.js";
import { tint } from "./topics.js";

const HUES = { new: 160, growing: 205, steady: null, fading: 30 };

const share = (value) => `${(100 * value).toFixed(1)}%`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const change = ({ since, share_before: before, share_since: after }) =>
  since && `${share(before)} → ${share(after)} since ${since}`;

/**
 * `trends` has what `to_dict()` gives and `page(key, period, from, size)`, or else a `problem`. There, -1 stands for
 * all periods. `topics` give each key its address. Returns whether it has shown the documents of a selected topic.
 */
export function showTrends(trends, topics, { selected, period }, navigate, showHits) {
  if (!trends.topics) return fill(byId("trend-list"), h("p", { class: "problem", role: "status" }, trends.problem));
  const { periods, totals } = trends;
  const byKey = new Map(topics.map((topic) => [topic.key, topic]));
  const chosen = trends.topics.find(({ key }) => key === selected?.key);
  const place = periods.indexOf(period);
  const filled = totals.filter(Boolean).sort((a, b) => a - b);
  // The share of a handful of documents would dwarf the others, or read as a fall.
  const isThin = totals.map((total) => total < filled[filled.length >> 1] / 10);

  function choose(topic, at) {
    navigate({ topic: byKey.get(topic?.key)?.address ?? "", period: periods[at] ?? "" });
    if (topic && matchMedia("(width < 880px)").matches) byId("hit-column").scrollIntoView();
  }

  function row(topic) {
    const plot = h("span", { class: "plot" }, bars(topic, trends, isThin, topic === chosen ? place : -1));
    const periodAt = ({ target, clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      return plot.contains(target)
        ? Math.min(Math.floor(((clientX - left) / width) * periods.length), periods.length - 1)
        : -1;
    };
    plot.onmousemove = (event) => {
      const at = Math.max(periodAt(event), 0);
      plot.title = `${periods[at]}: ${numeral(topic.counts[at])} of ${count(totals[at], "document")}`;
    };
    return h(
      "button",
      {
        class: "trend",
        style: tint({ hue: HUES[topic.trend] }),
        "data-key": topic.key,
        "aria-pressed": String(topic === chosen),
        onclick: (event) => choose(topic, periodAt(event)),
      },
      h(
        "span",
        {},
        h("strong", { dir: "auto" }, byKey.get(topic.key)?.address ?? topic.label),
        h("small", {}, h("span", { class: "verdict" }, topic.trend), change(topic)),
      ),
      plot,
      h("span", { class: "total" }, numeral(sum(topic.counts))),
    );
  }

  const axis = h(
    "span",
    { class: "axis" },
    h("span", {}, periods[0]),
    periods.length > 1 && h("span", {}, periods.at(-1)),
  );
  const head = h(
    "p",
    {},
    h("span", {}, `Share of each ${trends.interval}`),
    axis,
    h("span", { class: "total" }, "Count"),
  );
  fill(byId("trend-list"), head, trends.topics.map(row));
  if (!chosen) return false;
  const colour = { hue: HUES[chosen.trend] };
  fill(byId("details"), heading(chosen, periods, place, colour, choose));
  const page = async (from, size) =>
    (await trends.page(chosen.key, place, from, size)).map((hit, at) => ({ hit, rank: from + at + 1 }));
  showHits({ total: chosen.counts[place] ?? sum(chosen.counts), page }, { ...selected, ...colour });
  return true;
}

function heading(topic, periods, place, colour, choose) {
  const option = (name, at, total) =>
    h("option", { value: at, selected: at === place }, `${name}: ${count(total, "document")}`);
  return h(
    "div",
    { class: "chosen", style: tint(colour) },
    h(
      "header",
      {},
      h("h2", { dir: "auto" }, topic.label),
      h("button", { class: "quiet", "aria-label": "Close the topic", onclick: () => choose(null) }, icon("close")),
    ),
    h(
      "select",
      { "aria-label": "Period", "data-key": "period", onchange: ({ target }) => choose(topic, Number(target.value)) },
      option("All periods", -1, sum(topic.counts)),
      periods.map((name, at) => option(name, at, topic.counts[at])),
    ),
  );
}

/** One path for each kind of bar, so that years of days stay light. Each plot has a scale of its own. */
function bars({ counts, since }, { periods, totals }, isThin, place) {
  const shares = counts.map((number, at) => number / (totals[at] || 1));
  const top = Math.max(...shares.filter((_, at) => !isThin[at])) || 1;
  const first = since ? periods.indexOf(since) : Infinity;
  const gap = periods.length > 60 ? 0 : 0.08;
  const outlines = { thin: "", before: "", since: "", chosen: place < 0 ? "" : `M${place} 0h1v1h-1z` };
  shares.forEach((value, at) => {
    const height = Math.min(value / top, 1);
    outlines[isThin[at] ? "thin" : at < first ? "before" : "since"] += `M${at + gap} 1v${-height}h${1 - 2 * gap}V1z`;
  });
  const picture = svg("svg", {
    viewBox: `0 0 ${periods.length} 1`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  picture.append(...Object.entries(outlines).map(([kind, d]) => svg("path", { class: kind, d })));
  return picture;
}

function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const entry of Object.entries(attributes)) element.setAttribute(...entry);
  return element;
}
