// Topic sets, kept in the browser's own database. The URL names one version, and each edit makes a new one.

import { Failure } from "./http.js";

const UNSTORED = "This browser could not store the topics. Click Save before you close the tab.";

/** A version's id is its set's id, a dot, and its own. `latest` lists the versions that a user can resume. */
const STORES = ["versions", "latest"];
const inPage = new Map();
let database;

export class SetGone extends Failure {
  constructor() {
    super("Open the topic set again", "A link does not hold the topics that were kept. Drop the saved set here.");
  }
}

/** What the request gives that `use(versions, latest)` returns, once all its changes are stored. */
async function inStores(use) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("es-topiclabel");
    opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name, { keyPath: "id" }));
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction(STORES, "readwrite");
  const request = use(...STORES.map((name) => transaction.objectStore(name)));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const newId = () => Math.random().toString(36).slice(2, 10);

const setIdOf = ({ id }) => id.split(".")[0];

function succeed(latest, { id, name, place }, old) {
  if (old) latest.delete(old.id);
  return latest.put({ id, name, place, time: Date.now() });
}

/** Store `{name, topics, place, warnings, change}` as a new set, or as the version that follows `before`. */
export async function keep(content, before) {
  const id = `${before ? setIdOf(before) : newId()}.${newId()}`;
  const version = { name: before?.name, warnings: [], ...content, id, before: before?.id };
  inPage.set(id, version);
  try {
    await inStores((versions, latest) => versions.put(version) && succeed(latest, version, before));
  } catch {
    version.warnings.push(UNSTORED);
    onbeforeunload = (event) => event.preventDefault();
  }
  return version;
}

export async function kept(id) {
  const version = inPage.get(id) ?? (await inStores((versions) => versions.get(id)).catch(() => null));
  if (!version) throw new SetGone();
  return version;
}

/** The version before this one, which is now the one to resume. */
export async function undo(version) {
  const before = await kept(version.before);
  await inStores((_, latest) => succeed(latest, before, version)).catch(() => {});
  return before;
}

/** The `id`, `name`, `place` and `time` of each set, the newest first. */
export async function resumable() {
  const all = await inStores((_, latest) => latest.getAll()).catch(() => []);
  return all.sort((a, b) => b.time - a.time);
}

/** Edits in two tabs leave two versions to resume. Their history goes with the last of them. */
export async function discard(version) {
  const ofItsSet = IDBKeyRange.bound(`${setIdOf(version)}.`, `${setIdOf(version)}/`);
  const left = await inStores((_, latest) => latest.delete(version.id) && latest.count(ofItsSet));
  if (!left) await inStores((versions) => versions.delete(ofItsSet));
}

export const isTopicSet = async (file) =>
  file.name.endsWith(".topics") || /"format":\s*"es-topiclabel topics"/.test(await file.slice(0, 80).text());
