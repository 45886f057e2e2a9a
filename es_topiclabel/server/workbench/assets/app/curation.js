// Discovering, keeping, opening and editing a topic set.

import { byId, count, fill, h, icon, numeral } from "../view/dom.js";
import { downloadJson } from "../view/download.js";
import { ask } from "./dialog.js";
import { call } from "./http.js";
import { without } from "./options.js";
import { keep } from "./topic-sets.js";

const NOT_FOR_DISCOVERY = ["window", "count_all", "compare", "topics", "keep_topics", "timeout_ms"];

/** `act(doing, failure, work)` runs `work(answer, signal)` on the current answer, and follows the state it gives. */
export function createCuration({ act, update, ban }) {
  const setOf = ({ set, result }) => set ?? { name: "Kept topics", topics: result.topic_set };

  const discover = () =>
    act("Discovering topics", "No topics could be discovered", async ({ sample, options, total }, signal) => {
      const documents = await sample(signal);
      const isSample = documents.length < total;
      const body = { depth: 2, ...without(options, NOT_FOR_DISCOVERY), measures: false, documents };
      const { topics, warnings } = await call(`workbench/discover${isSample ? "?sample" : ""}`, { body, signal }).catch(
        withAdvice,
      );
      const scope = isSample ? `a sample of ${numeral(documents.length)}` : `all ${count(total, "hit")}`;
      return { set: keep(`Discovered in ${scope}`, topics, warnings), topic: "" };
    });

  const edit = (change, topic) =>
    act("Changing the topics", "The topics could not be changed", async (answer, signal) => {
      const { name, topics } = setOf(answer);
      return { set: keep(name, await call("workbench/edit", { body: { topics, ...change }, signal })), topic };
    });

  async function rename({ key, label, parent }) {
    const input = h("input", { value: label, required: true, pattern: ".*\\S.*", "aria-label": "Name" });
    if (!(await ask(`Rename “${label}”`, "It keeps its hits.", input, "Rename"))) return;
    const name = input.value.trim();
    edit({ rename: [key, name] }, parent ? `${parent.address} > ${name}` : name);
  }

  async function merge(topic, siblings) {
    const select = h(
      "select",
      { "aria-label": "Merge into" },
      siblings.map(({ label }) => h("option", {}, label)),
    );
    if (!(await ask(`Merge “${topic.label}”`, "Its hits join this topic, which keeps its name.", select, "Merge")))
      return;
    const target = siblings[select.selectedIndex];
    edit({ merge: [target.key, topic.key] }, target.address);
  }

  const button = (picture, text, title, onclick) =>
    h("button", { title, "data-key": text, onclick }, icon(picture), text);

  return {
    /** The buttons for one topic. */
    actions(topic, { topics, options, result, set }) {
      const siblings = (topic.parent?.children ?? topics).filter((other) => other !== topic && !other.isOther);
      const remove = () => edit({ delete: topic.key }, topic.parent?.address ?? "");
      return [
        topic.key &&
          (set || result.topic_set) && [
            button("pencil", "Rename", "Give it a name of your own", () => rename(topic)),
            siblings.length > 0 && button("merge", "Merge", "Join it with another topic", () => merge(topic, siblings)),
            button("trash", "Delete", "Remove it, and keep the other topics as they are", remove),
          ],
        !options.topics &&
          button("ban", "Ban", "Never show this label, and group the hits again", () => ban(topic.label)),
      ];
    },

    /** The bar above the topics. */
    draw({ set, result, hits, total }) {
      const hold = () =>
        act("Keeping the topics", "", (answer) => ({ set: keep("Kept topics", answer.result.topic_set) }));
      const save = () => downloadJson(set.name.endsWith(".topics") ? set.name : "topics.topics", set.topics);
      byId("kept").hidden = !set;
      fill(
        byId("kept"),
        set && [
          icon("pin"),
          h("p", {}, h("strong", {}, set.name), " · Every search is sorted into these topics."),
          button("download", "Save", "Save the topic set as a file", save),
          button("close", "Release", "Find new topics for each search again", () => update({}, { set: "", topic: "" })),
        ],
      );
      const scope =
        total > hits.length ? `all ${count(total, "hit")}, and not only the top ones` : "these hits, with more time";
      fill(
        byId("curation"),
        button("compass", "Discover", `Find the themes of ${scope}`, discover),
        !set &&
          result.topic_set &&
          result.clusters.length > 0 &&
          button("pin", "Keep", "Hold these topics for other searches", hold),
      );
    },
  };
}

function withAdvice(error) {
  if (/timeout_ms|given up after/.test(error.message))
    error.message =
      "The server's max_timeout_ms ran out. Narrow the query, or run es-topiclabel discover, which has no time limit, and open its file here.";
  throw error;
}

/** The state that uses the topic set in a file. The server checks it. */
export async function openTopicSet(file, signal) {
  return { set: keep(file.name, await call("workbench/topic-set", { body: file, signal })), topic: "" };
}
