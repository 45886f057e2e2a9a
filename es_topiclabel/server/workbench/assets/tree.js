// The topic tree, with the keys of the ARIA tree pattern.

import { fill, h, icon } from "./dom.js";
import { ancestry, tint } from "./topics.js";

export function createTree(element, { select, ban }) {
  const open = new Set();
  let roots = [];
  let selected = null;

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
      Delete: () => topic.labels.length && ban?.(topic.label),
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
        "data-key": topic.id,
        "aria-label": `${topic.label}, ${topic.size}`,
        "aria-level": level,
        "aria-selected": String(topic === selected),
        "aria-expanded": topic.children.length > 0 && String(open.has(topic)),
        style: {
          ...tint(topic),
          "--level": level - 1,
          "--share": topic.size / largest,
          "--digits": String(largest).length,
        },
        onclick: () => select(topic === selected ? null : topic),
        onkeydown: (event) => onKey(event, topic),
      },
      topic.children.length
        ? action("twisty", "chevron", "Sub-topics", () => toggle(topic))
        : h("span", { class: "twisty" }),
      h("span", { class: "name", title: topic.label }, topic.label),
      ban && topic.labels.length > 0 && action("ban", "ban", `Ban “${topic.label}”`, () => ban(topic.label)),
      h("span", { class: "bar" }),
      h("span", { class: "size" }, topic.size),
    );
  }

  function draw() {
    const rows = visible(roots);
    const tabStop = rows.includes(selected) ? selected : rows[0];
    const largest = Math.max(...roots.map((topic) => topic.size));
    fill(
      element,
      rows.map((topic) => row(topic, topic === tabStop, largest)),
    );
  }

  return function show(topics, topic) {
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
