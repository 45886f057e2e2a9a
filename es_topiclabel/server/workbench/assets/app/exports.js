// The Export menu. Each entry waits for the result of what the user last asked for.

import { byId } from "../view/dom.js";
import { download, downloadJson } from "../view/download.js";
import { call } from "./http.js";

export function offerExports(act) {
  const offer = (id, save) => (byId(id).onclick = () => act("Exporting", "The export failed", save));
  offer("export-json", async ({ result, whole }, signal) =>
    downloadJson("topics.json", whole ? { ...(await whole(signal)), compare: result.compare } : result),
  );
  offer("export-set", ({ set, result }) => downloadJson("topics.topics", set?.topics ?? result.topic_set));
  offer("export-table", async ({ table }, signal) =>
    download("topics.csv", await call("workbench/table", { body: await table(signal), signal, as: "blob" })),
  );
  return function describe({ tableScope, set, result }) {
    byId("table-scope").textContent = tableScope;
    byId("export-set").hidden = !(set || result.topic_set);
  };
}
