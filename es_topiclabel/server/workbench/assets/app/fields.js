// Which fields a source offers, and which of them are searched and clustered at first.

import { call } from "./http.js";
import { listed } from "./options.js";

const TEXT_TYPES = ["text", "match_only_text"];
const SAMPLE = 200;

const isNoId = (field) => !/^_?id$/i.test(field);

export const pathOf = (field) => field.replace(/\^[\d.]+$/, "");

/** `{all, offered, initial}` for the records of a file. */
export async function fieldsOfRecords(records, operators, signal) {
  const step = Math.ceil(records.length / SAMPLE);
  const { all, prose } = await fieldsIn(
    records.filter((_, at) => at % step === 0),
    signal,
  );
  return { all, offered: all.filter(isNoId), initial: initial(operators, all, prose) };
}

/** The same for an index, with its `dates`, `nestedPath(field)`, and the `stored` fields that `_source` lacks. */
export async function fieldsOfIndex(base, operators, signal) {
  const [{ fields: capabilities }, { hits }] = await Promise.all([
    // A login may search an index and yet not ask for its fields.
    call(`${base}/_field_caps?fields=*`, { signal }).catch((error) =>
      error.status === 403 ? { fields: {} } : Promise.reject(error),
    ),
    sampleOf(base, signal),
  ]);
  const found = await fieldsIn(hits.hits, signal);
  const is = (name, ...types) => types.some((type) => type in (capabilities[name] ?? {}));
  const parents = (name) => [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index));
  // A multi-field, such as `title.english`, is indexed but not in `_source`.
  const isMultiField = (name) =>
    parents(name).some((parent) => parent in capabilities && !is(parent, "object", "nested"));
  const mapped = Object.keys(capabilities).filter((name) => !is(name, "object", "nested"));
  const text = mapped.filter((name) => is(name, ...TEXT_TYPES) && !isMultiField(name));
  const offered = [...new Set([...text.filter(isNoId), ...found.prose])].sort();
  const searchable = found.prose.filter((name) => text.includes(name));
  return {
    all: [...new Set([...offered, ...found.all, ...mapped])],
    offered,
    dates: mapped.filter((name) => is(name, "date", "date_nanos")),
    initial: initial(operators, offered, [searchable, found.prose, text].find((names) => names.length) ?? []),
    stored: [...new Set(hits.hits.flatMap((hit) => Object.keys(hit.fields ?? {})))],
    hasSource: hits.hits.every((hit) => hit._source),
    nestedPath: (field) => parents(pathOf(field)).findLast((parent) => is(parent, "nested")),
  };
}

function sampleOf(base, signal) {
  const search = (more) => call(`${base}/_search`, { body: { size: 10, stored_fields: ["*"], ...more }, signal });
  // Asking for stored fields drops `_source`, and asking for `_source` is refused where it is disabled.
  return search({ _source: true }).catch((error) =>
    /_source.* disabled/.test(error.message) ? search() : Promise.reject(error),
  );
}

const fieldsIn = (documents, signal) => call("workbench/fields", { body: { documents }, signal });

/** The operator's fields, unless they were meant for other data. */
function initial({ fields }, known, prose) {
  const names = listed(fields).flatMap((field) => field.split(/\s*,\s*/));
  return names.some((field) => field.includes("*") || known.includes(pathOf(field))) ? names : prose.slice(0, 100);
}
