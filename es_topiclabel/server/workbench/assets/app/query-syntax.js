// Reads what the user typed: words with a little syntax, or JSON for the engine.

import { Failure } from "./http.js";

const TOKEN = /(-(?=[^\s-])|[()])|(?:([\p{L}_@][\p{L}\p{N}_.@-]*):(?=[^\s/:]))?("[^"]*"?|\(|[^\s()"]+)/gu;
const CONSOLE_LINE = /^(?:GET|POST)\s+\S*_search\S*\s*/;
const BODY_KEYS = ["query", "retriever", "sort", "size", "from", "aggs", "post_filter", "ext", "_source", "collapse"];

export class QueryFailure extends Failure {
  constructor(message) {
    super("This query cannot be read", message);
  }
}

/**
 * `{body, options}` for JSON, `{tree}` for words, and `{}` for everything.
 * A node of the tree is `{all}`, `{any}`, `{not}`, or `{text, field}` for a word, a prefix or a quoted phrase.
 */
export function parseQuery(typed) {
  const text = typed.replace(CONSOLE_LINE, "");
  if (text.startsWith("{")) return fromJson(text);
  return text ? { tree: fromWords(text.replace(/[“”„]/g, '"')) } : {};
}

/** The words that are sought. None of them may be a label alone. */
export const soughtWords = (node) =>
  node.text?.replace(/["*]/g, "") ?? (node.all ?? node.any ?? []).map(soughtWords).join(" ").trim();

export const termsOf = (node) => (node.text ? [node] : (node.all ?? node.any ?? [node.not]).flatMap(termsOf));

function fromJson(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new QueryFailure(`It starts like JSON, but is not valid: ${error.message}.`);
  }
  // `knn` is a clause in OpenSearch. In Elasticsearch it can be a part of the body, and then it names its `field`.
  const isBody = !Object.keys(value).length || BODY_KEYS.some((key) => key in value) || [value.knn].flat()[0]?.field;
  const { from, size, ext: { topiclabel, ...ext } = {}, ...body } = isBody ? value : { query: value };
  return { body: { ...body, ...(Object.keys(ext).length && { ext }) }, options: { ...topiclabel } };
}

function fromWords(text) {
  const tokens = [...text.matchAll(TOKEN)].map(([, sign, field, word]) => ({ field, text: sign ?? word }));
  const isNext = (...texts) => texts.includes(tokens[0]?.text) && !tokens[0].field;
  const take = (...texts) => isNext(...texts) && tokens.shift();
  const joined = (kind, nodes) => (nodes.length === 1 ? nodes[0] : { [kind]: nodes });

  // As in web search, OR binds its two neighbours: `cheap hotel OR hostel` always asks for "cheap".
  function allOf(field) {
    const nodes = [anyOf(field)];
    while (tokens.length && !isNext(")")) {
      take("AND", "&&");
      nodes.push(anyOf(field));
    }
    return joined("all", nodes);
  }

  function anyOf(field) {
    const nodes = [term(field)];
    while (take("OR", "|", "||")) nodes.push(term(field));
    return joined("any", nodes);
  }

  function term(outerField) {
    if (take("-", "NOT")) return { not: term(outerField) };
    if (!tokens.length || isNext(")", "OR", "AND"))
      throw new QueryFailure(`A word is missing ${tokens.length ? `before ${tokens[0].text}` : "at the end"}.`);
    const { text, field = outerField } = tokens.shift();
    if (text === "(") {
      const inner = allOf(field);
      if (!take(")")) throw new QueryFailure("A bracket is opened and not closed.");
      return inner;
    }
    if (/^"[^"]*$/.test(text)) throw new QueryFailure(`A quotation mark is not closed. Did you mean ${text}"?`);
    if (field && /^[[{<>]/.test(text)) throw new QueryFailure("A range needs query DSL, which you can paste here.");
    return { text, field };
  }

  const tree = allOf();
  if (tokens.length) throw new QueryFailure("A bracket is closed that was not opened.");
  return tree;
}

/** Refuse `name:word` for a field that does not exist, which would silently match nothing. */
export function checkFields(tree, known) {
  const wrong = termsOf(tree).find(({ field }) => field && !known.includes(field));
  if (!wrong) return;
  const advice = `To search for the text itself, write "${wrong.field}:${wrong.text.replaceAll('"', "")}".`;
  throw new QueryFailure(
    `There is no field “${wrong.field}”. The fields are ${known.slice(0, 20).join(", ")}. ${advice}`,
  );
}
