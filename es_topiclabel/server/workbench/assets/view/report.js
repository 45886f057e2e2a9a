// The entry point of the file that `--html` writes.

import "./theme.js";
import { withoutWeakTopics } from "./confidence.js";
import { byId } from "./dom.js";
import { download, downloadJson } from "./download.js";
import { asCsv } from "./table.js";
import { createView } from "./view.js";

const saved = JSON.parse(byId("answer").textContent);
const place = { topic: "", view: "" };
let answer = { ...saved, options: {} };

const show = createView({
  navigate: (change) => show(answer, Object.assign(place, change)),
  setMinConfidence(least) {
    answer = { ...saved, result: withoutWeakTopics(saved.result, least), options: { min_confidence: least } };
    show(answer, Object.assign(place, { topic: "" }));
  },
});

byId("export-table").onclick = () => download("topics.csv", asCsv(answer));
byId("export-json").onclick = () => downloadJson("topics.json", answer.result);
byId("export-set").onclick = () => downloadJson("topics.topics", saved.result.topic_set);
byId("export-set").hidden = !saved.result.topic_set;
byId("tabs").hidden = !saved.result.compare;
byId("result").hidden = false;
show(answer, place);
