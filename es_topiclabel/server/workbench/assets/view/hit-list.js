// The hits of the chosen topic. They are drawn a page at a time, so their number does not slow the page.

import { fill, h, numeral } from "./dom.js";
import { marker } from "./marks.js";
import { ancestry, tint } from "./topics.js";

const PAGE = 30;
const EXCERPT = 320;
const PATIENCE_MS = 3_000;

export function createHitList(element, select, reword) {
  const more = h("button", { class: "more", onclick: () => addPage() }, "Show more");
  const note = h("p", { class: "muted more", role: "status" });
  const list = h("ol", { class: "hit-list" });
  let addPage = () => {};
  let latest;
  new IntersectionObserver(([entry]) => entry.isIntersecting && !latest?.awaitsClick && addPage(), {
    rootMargin: "200px",
  }).observe(more);
  fill(element, list, note, more);

  /** `page(from, size)` gives `{hit, rank, topics}` for some of `total` hits. It may have to ask the engine. */
  return function show({ total, page }, selected) {
    addPage = async () => {
      if (latest?.isLoading && !latest.awaitsClick) return;
      const turn = (latest = { isLoading: true });
      element.ariaBusy = true;
      note.textContent = "Loading the hits…";
      const patience = setTimeout(() => {
        if (turn !== latest) return;
        note.textContent = "The search engine has not answered yet. The hits appear when it does.";
        more.textContent = "Try again";
        [more.hidden, turn.awaitsClick] = [false, true];
      }, PATIENCE_MS);
      const outcome = await page(list.children.length, PAGE).catch((error) => error);
      clearTimeout(patience);
      if (turn !== latest) return;
      turn.isLoading = element.ariaBusy = false;
      const hasFailed = outcome instanceof Error;
      turn.awaitsClick = hasFailed;
      if (!hasFailed) list.append(...outcome.map((entry) => card(entry, selected, select)));
      const drawn = list.children.length;
      more.textContent = hasFailed ? "Try again" : "Show more";
      more.hidden = !hasFailed && (drawn >= total || !outcome.length);
      if (hasFailed) note.textContent = reword(outcome.message);
      else note.textContent = drawn < total ? `${numeral(drawn)} of ${numeral(total)} are shown.` : "";
    };
    latest = null;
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
