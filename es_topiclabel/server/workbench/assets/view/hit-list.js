// The hits of the chosen topic. They are drawn a page at a time, so their number does not slow the page.

import { fill, h, numeral } from "./dom.js";
import { marker } from "./marks.js";
import { ancestry, tint } from "./topics.js";

const PAGE = 30;
const EXCERPT = 320;

export function createHitList(element, select) {
  const more = h("button", { class: "more", onclick: () => addPage() }, "Show more");
  const note = h("p", { class: "muted more", role: "status" });
  const list = h("ol", { class: "hit-list" });
  let addPage = () => {};
  let latest;
  new IntersectionObserver(([entry]) => entry.isIntersecting && addPage(), { rootMargin: "200px" }).observe(more);
  fill(element, list, note, more);

  /** `page(from, size)` gives `{hit, rank, topics}` for some of `total` hits. It may have to ask the engine. */
  return function show({ total, page }, selected) {
    const turn = (latest = {});
    addPage = async () => {
      if (turn.isLoading) return;
      turn.isLoading = element.ariaBusy = true;
      note.textContent = "";
      const outcome = await page(list.children.length, PAGE).catch((error) => error);
      if (turn !== latest) return;
      turn.isLoading = element.ariaBusy = false;
      const hasFailed = outcome instanceof Error;
      if (!hasFailed) list.append(...outcome.map((entry) => card(entry, selected, select)));
      const drawn = list.children.length;
      more.textContent = hasFailed ? "Try again" : "Show more";
      more.hidden = !hasFailed && (drawn >= total || !outcome.length);
      if (hasFailed) note.textContent = outcome.message;
      else if (drawn < total) note.textContent = `${numeral(drawn)} of ${numeral(total)} are shown.`;
    };
    fill(list);
    more.hidden = true;
    element.scrollTop = 0;
    addPage();
  };
}

function card({ hit, rank, topics = [] }, selected, select) {
  const named = topics.filter((topic) => !topic.isOther);
  const marked = selected ?? named[0];
  const mark = marker(marked?.isOther ? [] : ancestry(marked).map((topic) => topic.label));
  const others = new Map(
    named.filter((topic) => topic !== selected).map((topic) => [topic.label.toLowerCase(), topic]),
  );
  const chip = (topic) =>
    h("button", { class: "chip topic", style: tint(topic), onclick: () => select(topic) }, topic.label);
  return h(
    "li",
    { class: "hit", style: marked && tint(marked) },
    h("span", { class: "rank", title: hit.id && `Id ${hit.id}` }, rank),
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
