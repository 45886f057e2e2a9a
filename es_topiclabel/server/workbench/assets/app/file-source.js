// A file as a source of hits. It stays in the page, because the server keeps nothing between requests.

import { numeral } from "../view/dom.js";
import { fieldsOfRecords } from "./fields.js";
import { call } from "./http.js";
import { listed } from "./options.js";
import { checkFields, QueryFailure, soughtWords } from "./query-syntax.js";
import { dateFieldsOf, datesInFile } from "./trends.js";
import { overWholeFile } from "./whole-file.js";

const WINDOW = 100;
const MOST_IN_WINDOW = 10_000;
const MOST_IN_SAMPLE = 50_000;

export async function openSample(signal) {
  const { records, queries } = await call("workbench/sample", { signal });
  return { ...(await recordSource(records, () => ({ documents: records }), signal)), queries };
}

/** A blank `sheet` or `header` is left to the reader. */
export async function openFile(file, { sheet, header }, signal) {
  const layout = { name: file.name, ...(sheet && { sheet }), ...(header && { header_row: header }) };
  const { records, ...read } = await call(`workbench/records?${new URLSearchParams(layout)}`, { body: file, signal });
  // An export starts from the file itself: JavaScript would round a long key.
  const original = async () => ({ file: { ...layout, data: await base64(file) } });
  return { ...(await recordSource(records, original, signal, read.row_numbers)), ...read };
}

async function recordSource(records, original, signal, rowNumbers) {
  const operator = await call("workbench/defaults", { signal });
  const fields = await fieldsOfRecords(records, operator.defaults, signal);
  let last = {};

  /** The positions of the matching records, best first. */
  async function ranking({ body, tree }, options, signal) {
    if (body) throw new QueryFailure("Query DSL needs a search engine. In a file, search with words.");
    if (!tree) return [...records.keys()];
    checkFields(tree, fields.all);
    const search = { query: tree, fields: listed(options.fields) };
    const key = JSON.stringify(search);
    if (key !== last.key)
      last = { key, ...(await call("workbench/search", { body: { ...search, documents: records }, signal })) };
    return last.positions;
  }

  return {
    operator,
    fields,
    dateFields: () => dateFieldsOf(records, fields.all),
    window: ({ tree }, operators) => (tree ? (operators ?? WINDOW) : Math.min(records.length || 1, MOST_IN_WINDOW)),

    async search(query, { window, count_all: countsAll, ...options }, signal) {
      const positions = await ranking(query, options, signal);
      const hits = positions.slice(0, window).map((at) => records[at]);
      const sought = query.tree && soughtWords(query.tree);
      const body = { ...(sought && { query: sought }), ...options, documents: hits };
      const result = await call("cluster", { body, signal });
      const whole = overWholeFile(records, rowNumbers, positions, result, options);
      const isCounted = countsAll && positions.length > hits.length;
      return {
        result: isCounted ? await whole.counted(signal) : result,
        hits,
        total: positions.length,
        request: { path: "cluster", body, rest: isCounted ? whole.rest : undefined },
        whole: whole.result,
        matches: whole.matches,
        dates: async (time, _, signal) => datesInFile(records, positions, await whole.result(signal), time),
        table: async (signal) => ({ ...(await original()), result: await whole.result(signal) }),
        tableScope: `All ${numeral(records.length)} rows of your table`,
      };
    },

    async sample(query, options, signal) {
      const positions = await ranking(query, options, signal);
      const step = Math.ceil(positions.length / MOST_IN_SAMPLE);
      return positions.filter((_, at) => at % step === 0).map((at) => records[at]);
    },
  };
}

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
