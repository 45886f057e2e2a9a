// The hits of the chosen topic. They are drawn a page at a time, so their number does not slow the page.

import { fill, h } from "./dom.js";
import { marker } from "./marks.js";
import { ancestry, tint, UNASSIGNED } from "./topics.js";

const PAGE = 30;
const EXCERPT = 320;

export function createHitList(element, select) {
  const more = h("button", { class: "more", onclick: () => addPage() }, "Show more");
  const list = h("ol", { class: "hit-list" });
  let addPage = () => {};
  new IntersectionObserver(([entry]) => entry.isIntersecting && addPage(), { rootMargin: "200px" }).observe(more);
  fill(element, list, more);

  return function show(hits, membership, selected) {
    const waiting = selected ? selected.positions.toSorted((a, b) => a - b) : [...hits.keys()];
    addPage = () => {
      for (const position of waiting.splice(0, PAGE)) {
        list.append(card(hits[position], position, membership.get(position) ?? [], selected, select));
      }
      more.hidden = waiting.length === 0;
    };
    list.replaceChildren();
    element.scrollTop = 0;
    addPage();
  };
}

function card(hit, position, topics, selected, select) {
  const named = topics.filter((topic) => topic.id !== UNASSIGNED);
  const marked = selected ?? named[0];
  const mark = marker(
    ancestry(marked)
      .filter((topic) => topic.id !== UNASSIGNED)
      .map((topic) => topic.label),
  );
  const others = new Map(
    named.filter((topic) => topic !== selected).map((topic) => [topic.label.toLowerCase(), topic]),
  );
  const chip = (topic) =>
    h("button", { class: "chip topic", style: tint(topic), onclick: () => select(topic) }, topic.label);
  return h(
    "li",
    { class: "hit", style: marked && tint(marked) },
    h("span", { class: "rank", title: hit.id && `Id ${hit.id}` }, position + 1),
    h(
      "div",
      { dir: "auto" },
      hit.title && h("h3", {}, mark(hit.title.slice(0, EXCERPT))),
      hit.text ? excerpt(hit.text, mark) : !hit.title && h("p", { class: "muted" }, "No text in these fields."),
      h("div", { class: "chips" }, [...others.values()].map(chip)),
    ),
  );
}

/** A long text is cut around its first mark, and opens on request. */
function excerpt(text, mark) {
  if (text.length <= EXCERPT) return h("p", {}, mark(text));
  const [before, firstMark] = mark(text.slice(0, 10_000));
  const start =
    firstMark && before.length > EXCERPT / 2 ? before.indexOf(" ", before.length - 80) + 1 || before.length : 0;
  const expand = h("button", { class: "link", onclick: () => fill(paragraph, mark(text)) }, "Show all");
  const paragraph = h(
    "p",
    {},
    start > 0 && "… ",
    mark(text.slice(start, start + EXCERPT).replace(/\s\S{0,30}$/, "")),
    "… ",
    expand,
  );
  return paragraph;
}
