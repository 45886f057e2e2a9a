// The current request as code to copy.

import { byId } from "../view/dom.js";

const PREVIEW = 6_000;

function curl({ path, body }) {
  const url = new URL(path, location).href.replaceAll("'", "%27");
  return `curl -sS '${url}' \\\n  -H 'Content-Type: application/json' --data-binary @- <<'JSON'\n${literal(body, JSON.stringify)}\nJSON\n`;
}

// These options hold the name of a file on the server, and Python needs the file.
const BY_NAME = ["taxonomy", "topics"];

function python({ index, body, rest: beyond }, withheld) {
  const { documents, ext, ...rest } = body;
  const option = ([name, value]) => {
    const isName = BY_NAME.includes(name) && typeof value === "string" && value !== "general";
    return `    ${name}=${literal(value, pythonScalar, 1)},${isName ? "  # Put the path of its file here." : ""}`;
  };
  const options = [
    ...Object.entries(index ? ext.topiclabel : rest).map(option),
    ...(withheld.length ? [`    # For the same topics, add what the server also sets: ${withheld.join(", ")}.`] : []),
  ];
  const lines = index
    ? [
        "from opensearchpy import OpenSearch  # Or: from elasticsearch import Elasticsearch",
        "from es_topiclabel import TopicLabeler\n",
        `client = OpenSearch(${JSON.stringify(new URL("..", location).href.slice(0, -1))})  # Or the engine's own URL.`,
        "response = TopicLabeler().search(\n    client,",
        `    index=${JSON.stringify(index)},\n    body=${literal(rest, pythonScalar, 1)},`,
        ...options,
        ')\nresult = response["ext"]["topiclabel"]',
      ]
    : [
        "from es_topiclabel import TopicLabeler\n",
        "result = TopicLabeler().cluster(",
        ...options,
        `    documents=${literal(documents, pythonScalar, 1)},\n).to_dict()`,
      ];
  const counting = beyond
    ? [
        "# The other matches are sorted into the same topics.",
        'rest = TopicLabeler().cluster(\n    topics=result["topic_set"],',
        ...Object.entries(beyond).map(option),
        ")\ncounts = {cluster.key: cluster.size for cluster in rest.clusters}",
      ]
    : [];
  const count = beyond ? 'cluster["size"] + counts.get(cluster["key"], 0)' : 'cluster.get("count", cluster["size"])';
  const printing = `for cluster in result["clusters"]:\n    print(${count}, cluster["label"])\n`;
  return [...lines, ...counting, printing].join("\n");
}

const PYTHON_CONSTANTS = new Map([
  [true, "True"],
  [false, "False"],
  [null, "None"],
]);
const pythonScalar = (value) => PYTHON_CONSTANTS.get(value) ?? JSON.stringify(value);

/** JSON or Python. What is short stays on one line, and so does each item of a list. */
function literal(value, scalar, depth = 0, flat = false) {
  if (value === null || typeof value !== "object") return scalar(value);
  const isList = Array.isArray(value);
  const isFlat = flat || JSON.stringify(value).length < 60;
  const items = Object.entries(value).map(
    ([key, inner]) => (isList ? "" : `${JSON.stringify(key)}: `) + literal(inner, scalar, depth + 1, isFlat || isList),
  );
  const [open, close] = isList ? "[]" : "{}";
  const indent = `\n${"    ".repeat(depth)}`;
  return isFlat
    ? open + items.join(", ") + close
    : `${open}${indent}    ${items.join(`,${indent}    `)}${indent}${close}`;
}

export function offerSnippets(act) {
  const languages = { curl, python };
  let code = "";
  let answer;

  function show(language) {
    const request = { ...answer.request, rest: answer.request.rest?.() };
    code = languages[language](JSON.parse(JSON.stringify(request)), answer.withheld);
    byId("snippet").textContent = code.length > PREVIEW ? `${code.slice(0, PREVIEW)}\n… The copy has all of it.` : code;
    byId("copy").textContent = "Copy";
    for (const name in languages) byId(`as-${name}`).ariaPressed = name === language;
  }

  for (const name in languages) byId(`as-${name}`).onclick = () => show(name);
  byId("request").onclick = () =>
    act("Writing the request", "The request cannot be shown", (current) => {
      answer = current;
      show("curl");
      byId("snippets").showModal();
    });
  byId("copy").onclick = async () => {
    try {
      await navigator.clipboard.writeText(code);
      byId("copy").textContent = "Copied";
    } catch {
      // Browsers give the clipboard only to HTTPS pages and to localhost.
      byId("snippet").textContent = code;
      getSelection().selectAllChildren(byId("snippet"));
      byId("copy").textContent = "Press Ctrl+C";
    }
  };
}
