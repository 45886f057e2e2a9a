// The server writes for programmers and for the command line. The page names its own controls instead.

import { sentenceCase } from "../view/dom.js";

const FLAG = /--(sheet|header-row|fields)\b/g;
const OPTION =
  /(?:the )?option '(\w+)'|['`](fields|window)['`]|['`]?\b(timeout_ms|min_confidence|min_cluster_size|labels_per_cluster|group_by|vector_field)\b['`]?/g;
const JSON_OBJECT = /:?\s*(\{\s*".*\})/s;

const setting = (name) =>
  name === "min_confidence" ? "the confidence slider" : `the setting “${sentenceCase(name.replaceAll("-", "_"))}”`;

export const inPageWords = (text) =>
  text
    .replace(JSON_OBJECT, (_, json) => (reasonIn(json) ? `: ${reasonIn(json)}` : ""))
    .replace("use --header-row 0", `put 0 into ${setting("header-row")}`)
    .replace(/^Invalid option '(\w+)'/, (_, name) => `Check ${setting(name)}`)
    .replace(FLAG, (_, name) => setting(name))
    .replace(OPTION, (_, ...names) => setting(names.find(Boolean)))
    .replace(/(^|\. )the /g, "$1The ");

/** What an error reply says, be it the engine's, the server's or a gateway's. */
export function reasonIn(text) {
  try {
    const { error, message, Message } = JSON.parse(text);
    const cause = error?.root_cause?.[0] ?? error;
    return [cause?.reason, cause?.message, message, Message, cause, cause?.type].find((one) => typeof one === "string");
  } catch {
    return undefined;
  }
}
