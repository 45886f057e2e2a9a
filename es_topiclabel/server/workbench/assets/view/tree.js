// The topic tree, with the keys of the ARIA tree pattern.

import { badge } from "./confidence.js";
import { fill, h, icon, numeral } from "./dom.js";
import { ancestry, tint } from "./topics.js";

export function createTree(element, { select, ban }) {
  const open = new Set();
  let canBan = false;
  let roots = [];
  let selected = null;

  // One row is the tree's tab stop, and it follows the focus: Tab and Shift+Tab then leave the tree.
  element.addEventListener("focusin", ({ target }) => {
    for (const row of element.children) row.tabIndex = row.contains(target) ? 0 : -1;
  });

  const visible = (topics) => topics.flatMap((topic) => [topic, ...(open.has(topic) ? visible(topic.children) : [])]);

  function toggle(topic) {
    if (!open.delete(topic)) open.add(topic);
    draw();
  }

  function onKey(event, topic) {
    const rows = visible(roots);
    const focus = (target) => target && element.children[rows.indexOf(target)].focus();
    const keys = {
      ArrowDown: () => focus(rows[rows.indexOf(topic) + 1]),
      ArrowUp: () => focus(rows[rows.indexOf(topic) - 1]),
      ArrowRight: () => topic.children.length && (open.has(topic) ? focus(topic.children[0]) : toggle(topic)),
      ArrowLeft: () => (open.has(topic) ? toggle(topic) : focus(topic.parent)),
      Home: () => focus(rows[0]),
      End: () => focus(rows.at(-1)),
      Enter: () => select(topic === selected ? null : topic),
      " ": () => keys.Enter(),
      Delete: () => canBan && !topic.isOther && ban(topic.label),
      Backspace: () => keys.Delete(),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  }

  function row(topic, isTabStop, largest) {
    const level = ancestry(topic).length;
    return h(
      "div",
      {
        class: "row",
        role: "treeitem",
        tabindex: isTabStop ? 0 : -1,
        "data-key": topic.address,
        "data-confidence": topic.confidence,
        "aria-label": `${topic.label}, ${topic.total}`,
        "aria-level": level,
        "aria-selected": String(topic === selected),
        "aria-expanded": topic.children.length > 0 && String(open.has(topic)),
        style: {
          ...tint(topic),
          "--level": level - 1,
          "--share": topic.total / largest,
          "--digits": numeral(largest).length,
        },
        onclick: () => select(topic === selected ? null : topic),
        onkeydown: (event) => onKey(event, topic),
      },
      topic.children.length
        ? action("twisty", "chevron", "Sub-topics", () => toggle(topic))
        : h("span", { class: "twisty" }),
      h("span", { class: "name", dir: "auto" }, topic.label),
      h("span", { class: "gist", title: topic.summary }, topic.summary),
      canBan && !topic.isOther && action("ban", "ban", `Ban “${topic.label}”`, () => ban(topic.label)),
      badge(topic.confidence),
      h("span", { class: "bar" }),
      h("span", { class: "size" }, numeral(topic.total)),
    );
  }

  function draw() {
    const rows = visible(roots);
    const tabStop = rows.includes(selected) ? selected : rows[0];
    const largest = Math.max(1, ...roots.map((topic) => topic.total));
    fill(
      element,
      rows.map((topic) => row(topic, topic === tabStop, largest)),
    );
  }

  return function show({ topics, options }, topic) {
    // A ban changes how topics are found, and those of a set are not found anew.
    canBan = ban && !options.topics;
    if (topics !== roots) open.clear();
    [roots, selected] = [topics, topic];
    for (const each of ancestry(topic)) if (each.children.length) open.add(each);
    draw();
    element.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest", container: "nearest" });
  };
}

function action(kind, picture, title, act) {
  const onclick = (event) => {
    event.stopPropagation();
    act();
  };
  return h("button", { class: `quiet ${kind}`, tabindex: -1, title, "aria-label": title, onclick }, icon(picture));
}
