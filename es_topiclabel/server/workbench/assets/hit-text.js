// What to show of a hit, whatever its shape.

const TITLE = /(^|[._])(title|headline|subject|name)$/i;

/** `{id, title, text}` from the fields that were clustered. */
export function readHit(hit, fields) {
  const paths = fields.map((field) => field.split("^")[0]);
  const titlePath = paths.length > 1 ? paths.find((path) => TITLE.test(path)) : undefined;
  const read = (path) =>
    [hit._source, hit.fields, hit.highlight, hit].map((part) => strings(part, path.toLowerCase())).find((found) => found.length) ?? [];
  return {
    id: hit._id ?? hit.id ?? "",
    title: titlePath ? read(titlePath).join(" · ") : "",
    text: paths.filter((path) => path !== titlePath).flatMap(read).join(" · "),
  };
}

/** The strings at a dotted path, where keys may hold dots themselves and any value may be a list. */
function strings(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => strings(item, path));
  if (value === null || value === undefined || value === "") return [];
  if (typeof value !== "object") return path ? [] : [String(value)];
  return Object.entries(value).flatMap(([key, inner]) =>
    !path || `${path}.`.startsWith(`${key.toLowerCase()}.`) ? strings(inner, path.slice(key.length + 1)) : [],
  );
}

/** The paths of all strings in some records. */
export function textPaths(records) {
  const paths = (value, path) => {
    if (typeof value === "string") return [path.join(".")];
    if (Array.isArray(value)) return value.flatMap((item) => paths(item, path));
    return Object.entries(value ?? {}).flatMap(([key, inner]) => paths(inner, [...path, key]));
  };
  return [...new Set(records.slice(0, 200).flatMap((record) => paths(record._source ?? record.fields ?? record, [])))];
}
