// A query's tree in the engines' own language.

/** `nestedPath(field)` is the nested object that holds a field, if one does. */
export function toDsl(tree, fields, nestedPath) {
  if (!tree) return { match_all: {} };
  const isFlat = !fields.some(nestedPath);

  function words(query, searched) {
    const clauses = [...Map.groupBy(searched, nestedPath)].map(([path, fields]) => {
      const match = { simple_query_string: { query, fields, default_operator: "and", lenient: true } };
      return path ? { nested: { path, query: match } } : match;
    });
    if (!clauses.length) return { simple_query_string: { query, default_operator: "and", lenient: true } };
    return clauses.length === 1 ? clauses[0] : { bool: { should: clauses } };
  }

  function clause(node) {
    if (node.text) return words(node.text, node.field ? [node.field] : fields);
    if (node.not) return { bool: { must_not: clause(node.not) } };
    if (node.any) return { bool: { should: node.any.map(clause) } };
    // Plain words go together where they can: alone, a stop word would match nothing.
    const plain = isFlat ? node.all.filter(({ text, field }) => text && !field) : [];
    const together = plain.length ? [{ text: plain.map(({ text }) => text).join(" ") }] : [];
    const must = [...together, ...node.all.filter((each) => !plain.includes(each))].map(clause);
    return must.length === 1 ? must[0] : { bool: { must } };
  }

  return clause(tree);
}
