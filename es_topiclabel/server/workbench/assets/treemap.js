// Topics as tiles whose area is their size. The keyboard reaches the same topics through the tree.

import { count, fill, h } from "./dom.js";
import { squarify } from "./squarify.js";
import { ancestry, tint } from "./topics.js";

const GAP = 4;
const HEADING = 32;
// Labels are wide, so the layout aims at tiles of this shape and not at squares.
const ASPECT = 1.6;

export function drawTreemap(element, topics, selected, select) {
  const path = ancestry(selected);

  function tiles(siblings, box, size) {
    const sorted = siblings.toSorted((a, b) => (a.hue === null) - (b.hue === null) || b.size - a.size);
    const sizes = sorted.map((topic) => topic.size);
    const rest = size - sizes.reduce((total, each) => total + each, 0);
    const cells = squarify(rest > 0 ? [...sizes, rest] : sizes, { ...box, x: 0, width: box.width / ASPECT });
    return sorted.flatMap((topic, index) => {
      const { x, y, width, height } = cells[index];
      return tile(topic, { x: box.x + x * ASPECT, y, width: width * ASPECT - GAP, height: height - GAP });
    });
  }

  function tile(topic, { x, y, width, height }) {
    const inner = { x: x + GAP, y: y + HEADING, width: width - GAP, height: height - HEADING };
    const isOpen = path.includes(topic) && topic.children.length > 0 && inner.width > 110 && inner.height > 48;
    const isDimmed = selected && !path.includes(topic) && !ancestry(topic).includes(selected);
    const states = { open: isOpen, nested: topic.parent, selected: topic === selected, dimmed: isDimmed };
    const button = h(
      "button",
      {
        class: ["tile", ...Object.keys(states).filter((state) => states[state])].join(" "),
        tabindex: -1,
        title: `${topic.label}: ${count(topic.size, "hit")}`,
        style: { ...tint(topic), left: `${x}px`, top: `${y}px`, width: pixels(width), height: pixels(height) },
        onclick: () => select(topic === selected ? topic.parent : topic),
      },
      width > 36 &&
        height > 22 && [h("span", { class: "name" }, topic.label), h("span", { class: "size" }, topic.size)],
    );
    return isOpen ? [button, ...tiles(topic.children, inner, topic.size)] : [button];
  }

  const whole = { x: 0, y: 0, width: element.clientWidth + GAP, height: element.clientHeight + GAP };
  fill(element, element.clientWidth > 0 && tiles(topics, whole, 0));
}

const pixels = (length) => `${Math.max(length, 1)}px`;
