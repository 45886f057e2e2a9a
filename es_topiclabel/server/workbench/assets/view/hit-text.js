// What to show of a hit, whatever its shape.

const TITLE = /(^|[._])(title|headline|subject|name)$/i;

/** A `title` and a `text`, from the fields that were clustered. */
export function readHit(hit, fields) {
  const titleAt = fields.length > 1 ? fields.findIndex((path) => TITLE.test(path)) : -1;
  const read = (path) =>
    [hit._source, hit.fields, hit.highlight, hit]
      .map((part) => strings(part, path.toLowerCase()))
      .find((found) => found.length) ?? [];
  const values = fields.map((path) => read(path).join(" · "));
  return {
    id: hit._id ?? "",
    title: values[titleAt] ?? "",
    text: values.filter((value, at) => value && at !== titleAt).join(" · "),
  };
}

/** The strings at a dotted path, where keys may hold dots themselves and any value may be a list. */
export function strings(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => strings(item, path));
  if (value === null || value === undefined || value === "") return [];
  if (typeof value !== "object") return path ? [] : [String(value)];
  return Object.entries(value).flatMap(([key, inner]) =>
    !path || `${path}.`.startsWith(`${key.toLowerCase()}.`) ? strings(inner, path.slice(key.length + 1)) : [],
  );
}
