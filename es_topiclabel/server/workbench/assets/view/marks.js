// Marks a label's words in a text, in their other forms too.

import { h } from "./dom.js";

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}+#]*/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]+/gu;
const ENDING = /(?<=...)(?:ies|ing|ed|en|es|[esy])$/;
const FUNCTION_WORD = /^(?:\p{Ll}{1,2}|and|[tT]he|for|with|from|und|der|die|das|für|von)$/u;

const stem = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(ENDING, "");

/** A function from a text to its strings and `<mark>` elements. */
export function marker(labels) {
  const joined = labels.join(" ");
  const stems = new Set((joined.match(WORD) ?? []).filter((word) => !FUNCTION_WORD.test(word)).map(stem));
  const runs = joined.match(UNSPACED) ?? [];
  const pattern = new RegExp(
    [...runs, runs.length ? `(?:(?!${runs.join("|")})[\\p{L}\\p{M}\\p{N}])+` : WORD.source].join("|"),
    "gu",
  );
  return (text) => {
    const pieces = [];
    let end = 0;
    for (const { 0: word, index } of text.matchAll(pattern)) {
      if (!runs.includes(word) && !stems.has(stem(word))) continue;
      const gap = text.slice(end, index);
      if (gap === " " && pieces.length) pieces.at(-1).append(gap, word);
      else pieces.push(gap, h("mark", {}, word));
      end = index + word.length;
    }
    return [...pieces, text.slice(end)];
  };
}
