// The entry point of the file that `cluster --html` writes.

import "./theme.js";
import { byId } from "./dom.js";
import { createView } from "./view.js";

const answer = JSON.parse(byId("answer").textContent);
const place = { topic: "", view: "" };
const show = createView({ navigate: (change) => show(answer, Object.assign(place, change)) });

byId("result").hidden = false;
byId("tabs").hidden = Object.keys(answer.result.compare ?? {}).length === 0;
show(answer, place);
