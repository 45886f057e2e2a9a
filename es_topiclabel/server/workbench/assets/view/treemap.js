// Topics as tiles whose area is their size. The keyboard reaches the same topics through the tree.

import { count, fill, h, icon, numeral } from "./dom.js";
import { squarify } from "./squarify.js";
import { ancestry, tint } from "./topics.js";

const GAP = 5;
const HEADING = 32;
// Labels are wide, so the layout aims at tiles of this shape and not at squares.
const ASPECT = 1.6;
const READABLE_AREA = 4_500;

export function drawTreemap(element, topics, selected, select) {
  const whole = { x: 0, y: 0, width: element.clientWidth + GAP, height: element.clientHeight + GAP };
  const open = ancestry(selected).filter((topic) => topic.total && topic.children.length);
  let cells = layOut(topics, whole, open);
  let zoomed = null;
  // A topic whose sub-topics would be too small to read takes the whole map.
  for (const topic of open) {
    const { width, height } = inside(cells.find((cell) => cell.topic === topic));
    if (width * height >= READABLE_AREA * topic.children.length) continue;
    zoomed = topic;
    cells = layOut([topic], whole, open);
  }
  const draw = (cell) =>
    tile(cell, { open: open.includes(cell.topic), zoomed: cell.topic === zoomed }, selected, select);
  fill(element, element.clientWidth > 0 && cells.map(draw));
}

/** A cell for each topic and, after an open one, for its children. Hits in no child leave a space. */
function layOut(topics, box, open, size = 0) {
  const sorted = topics.filter((topic) => topic.total).sort((a, b) => !b.isOther - !a.isOther || b.total - a.total);
  const sizes = sorted.map((topic) => topic.total);
  const rest = size - sizes.reduce((total, each) => total + each, 0);
  const boxes = squarify(rest > 0 ? [...sizes, rest] : sizes, { ...box, x: 0, width: box.width / ASPECT });
  return sorted.flatMap((topic, index) => {
    const { x, y, width, height } = boxes[index];
    const cell = { topic, x: box.x + x * ASPECT, y, width: width * ASPECT - GAP, height: height - GAP };
    return open.includes(topic) ? [cell, ...layOut(topic.children, inside(cell), open, topic.total)] : [cell];
  });
}

function inside({ x, y, width, height }) {
  return { x: x + GAP, y: y + HEADING, width: Math.max(width - GAP, 1), height: Math.max(height - HEADING, 1) };
}

function tile({ topic, x, y, width, height }, { open, zoomed }, selected, select) {
  const isRelated = !selected || ancestry(selected).includes(topic) || ancestry(topic).includes(selected);
  const states = { open, nested: topic.parent && !zoomed, selected: topic === selected, dimmed: !isRelated };
  const pixels = (length) => `${Math.max(length, 1)}px`;
  return h(
    "button",
    {
      class: ["tile", ...Object.keys(states).filter((state) => states[state])].join(" "),
      tabindex: -1,
      "data-confidence": topic.confidence,
      title: `${topic.label}: ${count(topic.total, "hit")}`,
      style: { ...tint(topic), left: `${x}px`, top: `${y}px`, width: pixels(width), height: pixels(height) },
      onclick: () => select(topic === selected || zoomed ? topic.parent : topic),
    },
    zoomed && icon("chevron"),
    width > 36 &&
      height > 22 && [h("span", { class: "name" }, topic.label), h("span", { class: "size" }, numeral(topic.total))],
  );
}
