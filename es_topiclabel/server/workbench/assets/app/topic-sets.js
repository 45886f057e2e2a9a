// Topic sets in the page. The URL names one by an id, and each edit gets a new id, so Back undoes it.

import { Failure } from "./http.js";

const sets = new Map();

export class SetGone extends Failure {
  constructor() {
    super("Open the topic set again", "A link does not hold the topics that were kept. Drop the saved set here.");
  }
}

/** The id under which `{name, topics, warnings}` is now kept. */
export function keep(name, topics, warnings = []) {
  const id = Math.random().toString(36).slice(2, 10);
  sets.set(id, { name, topics, warnings });
  try {
    sessionStorage.setItem(`topiclabel-set-${id}`, JSON.stringify(sets.get(id)));
  } catch {
    // Storage is full or off, so the set lasts only until a reload.
  }
  return id;
}

export function kept(id) {
  try {
    if (!sets.has(id)) sets.set(id, JSON.parse(sessionStorage.getItem(`topiclabel-set-${id}`)));
  } catch {
    throw new SetGone();
  }
  if (!sets.get(id)) throw new SetGone();
  return sets.get(id);
}

export const isTopicSet = async (file) =>
  file.name.endsWith(".topics") || /"format":\s*"es-topiclabel topics"/.test(await file.slice(0, 80).text());
