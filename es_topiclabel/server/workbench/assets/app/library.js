// The sources on offer: the engine's indices, the sample, and files that were dropped on the page.

import { byId, fill, h } from "../view/dom.js";
import { ask } from "./dialog.js";
import { openFile, openSample } from "./file-source.js";
import { Failure } from "./http.js";
import { indexNames, openIndex } from "./index-source.js";

const OTHER_INDEX = "other";

export const nameOf = (key) => (key === "sample" ? "Sample" : key.slice(key.indexOf(":") + 1));

export const isIndex = (key) => key.startsWith("index:");

/** The URL names a file that the page no longer holds. */
export class FileGone extends Failure {
  constructor(key) {
    super(
      `Open ${nameOf(key)} again`,
      "Files are not kept on the server. Drop it here, and the query and settings apply again.",
    );
  }
}

/** `choose({source, digest})` is called for the user's choice. */
export function createLibrary(hasEngine, choose) {
  const files = new Map();
  const opened = new Map();
  const keys = new Set(["sample"]);
  const digests = new Map();
  let current = "";
  let isListed = !hasEngine;

  function draw() {
    const options = (test) =>
      [...keys]
        .filter(test)
        .sort()
        .map((key) => h("option", { value: key, selected: key === current }, nameOf(key)));
    fill(
      byId("source"),
      !current && h("option", { selected: true, disabled: true }, "Choose…"),
      hasEngine &&
        h("optgroup", { label: "Indices" }, options(isIndex), h("option", { value: OTHER_INDEX }, "Another index…")),
      h(
        "optgroup",
        { label: "Files" },
        options((key) => !isIndex(key)),
      ),
    );
  }

  async function list(signal) {
    const names = (await indexNames(signal)).map((name) => `index:${name}`);
    isListed = true;
    for (const name of names) keys.add(name);
    draw();
    return names;
  }

  async function nameAnIndex() {
    const input = h("input", { required: true, "aria-label": "Index", placeholder: "news-*" });
    const isNamed = await ask("Another index", "Name an index, an alias or a pattern.", input, "Open");
    if (isNamed) choose({ source: `index:${input.value.trim()}` });
  }

  function read({ source, digest, sheet, header }, signal) {
    if (source === "sample") return openSample(signal);
    if (isIndex(source)) return openIndex(nameOf(source), signal);
    if (!files.has(digest)) throw new FileGone(source);
    return openFile(files.get(digest), { sheet, header }, signal);
  }

  const identity = ({ source, digest = "", sheet = "", header = "" }) =>
    JSON.stringify([source, digest, sheet, header]);
  // An engine that was down may be back. Whatever else is wrong with it shows when it is searched.
  const listAgain = () => isListed || list().catch(() => {});

  byId("source").onfocus = listAgain;
  byId("source").onchange = ({ target }) => {
    if (target.value !== OTHER_INDEX) return choose({ source: target.value, digest: digests.get(target.value) });
    target.value = current;
    nameAnIndex();
  };
  draw();

  return {
    nameAnIndex,
    /** The source to start with. An engine that cannot be asked is an error, and no reason to show the sample. */
    first: async (signal) => (hasEngine && (await list(signal))[0]) || "sample",

    async open(state, signal) {
      keys.add((current = state.source));
      draw();
      if (!opened.has(identity(state))) opened.set(identity(state), await read(state, signal));
      listAgain();
      return opened.get(identity(state));
    },

    /** The `source` and the `digest` of a new file. Two files of one name differ in the digest. */
    async add(picked, signal) {
      // A browser refuses to read a file again once it has changed on the disk.
      const file = new File([await picked.arrayBuffer()], picked.name);
      const source = await openFile(file, {}, signal);
      const place = { source: `file:${file.name}`, digest: source.digest };
      files.set(place.digest, file);
      digests.set(place.source, place.digest);
      opened.set(identity(place), source);
      return place;
    },
  };
}
