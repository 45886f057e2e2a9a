// The options that run: the user's, on top of the operator's, on top of the page's own.

const COMPARED_AT_FIRST = ["wcc", "noun_phrases", "informativeness"];

/** Options that name a field, and so mean nothing in another index or file. */
export const FIELD_OPTIONS = ["fields", "group_by", "language_field", "vector_field", "ignore_values_of"];

export const listed = (value) => [value ?? []].flat();

export const without = (options, names) =>
  Object.fromEntries(Object.entries(options).filter(([name]) => !names.includes(name)));

/** Later layers win. As on the server, `params` are merged and all else is replaced. */
export function layered(...layers) {
  const params = layers.reduce((below, layer) => merged(below, layer.params ?? {}), {});
  return { ...Object.assign({}, ...layers), params: Object.keys(params).length ? params : undefined };
}

function merged(below, above) {
  if (below?.constructor !== Object || above?.constructor !== Object) return above;
  const inner = Object.entries(above).map(([key, value]) => [key, merged(below[key], value)]);
  return { ...below, ...Object.fromEntries(inner) };
}

/** A set reads the fields that it was made from, as `tag` does, if the source has any of them. */
export function fieldsOfSet(set, source) {
  const { fields = [], boosts = {} } = set?.topics ?? {};
  const spelt = (path) => source.fields.all.find((known) => known.toLowerCase() === path.toLowerCase());
  const found = fields.filter(spelt).map((path) => (path in boosts ? `${spelt(path)}^${boosts[path]}` : spelt(path)));
  return found.length ? found : undefined;
}

/** What runs where the user has chosen nothing. */
export function defaultsFor({ view, options }, source, query, set) {
  const { defaults: operators, needs, unusable } = source.operator;
  const chosen = { ...operators, ...query.options, ...options };
  const compared = COMPARED_AT_FIRST.filter((name) => name !== chosen.labeler && !unusable.includes(`labeler:${name}`));
  const compare = view === "compare" ? (chosen.compare ?? compared) : chosen.compare;
  const methods = [`algorithm:${chosen.algorithm}`, `labeler:${chosen.labeler}`];
  const ofThePage = { count_all: true, ...(compare && { compare }) };
  const fields = fieldsOfSet(set, source) ?? source.fields.initial;
  const ofTheSource = { fields, window: source.window(query, operators.window) };
  return layered(
    ofThePage,
    ...methods.map((method) => needs[method] ?? {}),
    operators,
    ofTheSource,
    query.options ?? {},
  );
}
