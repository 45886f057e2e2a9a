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

/** What runs where the user has chosen nothing. */
export function defaultsFor({ view, set, options }, source, query) {
  const { defaults: operators, needs, unusable } = source.operator;
  const chosen = { ...operators, ...query.options, ...options };
  const hasSet = set || chosen.topics;
  const compared = COMPARED_AT_FIRST.filter((name) => name !== chosen.labeler && !unusable.includes(`labeler:${name}`));
  const compare = view === "compare" ? (chosen.compare ?? compared) : chosen.compare;
  const methods = [
    `algorithm:${chosen.algorithm}`,
    ...[chosen.labeler, ...listed(compare)].map((name) => `labeler:${name}`),
  ];
  const ofThePage = { ...(!hasSet && { depth: 2 }), count_all: true, ...(compare && { compare }) };
  const ofTheSource = { fields: source.fields.initial, window: source.window(query, operators.window) };
  return layered(
    ofThePage,
    ...methods.map((method) => needs[method] ?? {}),
    operators,
    ofTheSource,
    query.options ?? {},
  );
}
