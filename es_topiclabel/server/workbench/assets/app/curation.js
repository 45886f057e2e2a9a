// Discovering, keeping, opening and editing a topic set.

import { byId, count, fill, h, icon, numeral } from "../view/dom.js";
import { downloadJson } from "../view/download.js";
import { flatten } from "../view/topics.js";
import { ask } from "./dialog.js";
import { call } from "./http.js";
import { nameOf } from "./library.js";
import { without } from "./options.js";
import { readState } from "./state.js";
import { discard, keep, undo } from "./topic-sets.js";

const NOT_FOR_DISCOVERY = ["window", "count_all", "compare", "topics", "keep_topics", "timeout_ms"];
const REFRESH_OR_ANEW =
  "Refresh keeps your topics and edits, and adds topics for what is new. " +
  "If you start anew, you can still resume these topics after Release.";

const button = (picture, text, title, onclick) =>
  h("button", { title, "data-key": text, onclick }, icon(picture), text);

/** Each version remembers the search that it was made in. */
const keepHere = (content, before) => keep({ ...content, place: readState() }, before);

/** `act(doing, failure, work)` runs `work(answer, signal)` on the current answer, and follows the state it gives. */
export function createCuration({ act, update, ban }) {
  const held = ({ set, result }) => set ?? keepHere({ name: "Kept topics", topics: result.topic_set });

  async function discover(isHeld) {
    const how = !isHeld || (await ask("Discover again", REFRESH_OR_ANEW, null, "Refresh", "Start anew"));
    if (!how) return;
    act("Discovering topics", "No topics could be discovered", async ({ sample, options, total, set }, signal) => {
      const documents = await sample(signal);
      const isSample = documents.length < total;
      const old = how === "Refresh" ? set : undefined;
      const body = { ...without(options, NOT_FOR_DISCOVERY), topics: old?.topics, measures: false, documents };
      const found = await call(`workbench/discover${isSample ? "?sample" : ""}`, { body, signal }).catch(withAdvice);
      const scope = isSample ? `a sample of ${numeral(documents.length)}` : `all ${count(total, "hit")}`;
      const added = old && count(shownIn(found.topics).length - shownIn(old.topics).length, "topic");
      const about = old
        ? { change: `Refreshed in ${scope}, which added ${added}` }
        : { name: `Discovered in ${scope}` };
      return { set: (await keepHere({ ...found, ...about }, old)).id, topic: "" };
    });
  }

  const edit = (request, change, topic) =>
    act("Changing the topics", "The topics could not be changed", async (answer, signal) => {
      const body = { topics: answer.set?.topics ?? answer.result.topic_set, ...request };
      const topics = await call("workbench/edit", { body, signal });
      return { set: (await keepHere({ topics, change }, await held(answer))).id, topic };
    });

  async function rename({ key, label, parent }, stored) {
    const plain = (name) => name.trim().replace(/\s+/g, " ").toLowerCase();
    const taken = shownIn(stored).flatMap((topic) => (topic.key === key ? [] : plain(topic.label)));
    const oninput = () =>
      input.setCustomValidity(
        taken.includes(plain(input.value)) ? "Another topic has this name. To join them, use Merge." : "",
      );
    const input = h("input", { value: label, required: true, pattern: ".*\\S.*", "aria-label": "Name", oninput });
    if (!(await ask(`Rename “${label}”`, "It keeps its hits.", input, "Rename"))) return;
    const name = input.value.trim();
    edit({ rename: [key, name] }, `Renamed “${label}” to “${name}”`, parent ? `${parent.address} > ${name}` : name);
  }

  async function merge(topic, others) {
    const options = others.map(({ address }) => h("option", {}, address));
    const select = h("select", { "aria-label": "Merge into" }, options);
    if (!(await ask(`Merge “${topic.label}”`, "Its hits join this topic, which keeps its name.", select, "Merge")))
      return;
    const target = others[select.selectedIndex];
    // A sub-topic that takes in its parent moves up.
    const address = flatten([topic]).includes(target) ? "" : target.address;
    edit({ merge: [target.key, topic.key] }, `Merged “${topic.label}” into “${target.label}”`, address);
  }

  function heldBar(set) {
    const save = () => downloadJson(set.name.endsWith(".topics") ? set.name : "topics.topics", set.topics);
    const back = () => act("Undoing", "", async ({ set }) => set?.before && { set: (await undo(set)).id, topic: "" });
    return [
      h("p", {}, h("strong", {}, set.name), ` · ${set.change ?? "Every search is sorted into these topics"}.`),
      set.before && button("undo", "Undo", "Take back this change", back),
      button("download", "Save", "Save the topic set as a file", save),
      button("close", "Release", "Find new topics for each search again", () => update({}, { set: "", topic: "" })),
    ];
  }

  function earlierBar(earlier) {
    const describe = ({ name, place, time }) => {
      const when = new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
      return h("option", {}, [name, place.q, nameOf(place.source), when].filter(Boolean).join(" · "));
    };
    const select = h("select", { "aria-label": "Topics that you kept earlier" }, earlier.map(describe));
    const resume = () => {
      const { id, place } = earlier[select.selectedIndex];
      // A file that the user has just opened stays.
      const search = readState().digest || !place.source ? {} : place;
      update({}, { ...search, set: id, topic: "" });
    };
    const forget = async () => {
      const version = earlier[select.selectedIndex];
      if (!(await ask(`Discard “${version.name}”`, "Its edits are lost, unless you saved it.", null, "Discard")))
        return;
      await discard(version);
      earlier.splice(earlier.indexOf(version), 1);
      drawBar(undefined, earlier);
    };
    return [
      select,
      button("pencil", "Resume", "Go on with these topics", resume),
      button("trash", "Discard", "Remove them from this browser", forget),
    ];
  }

  function drawBar(set, earlier) {
    byId("kept").hidden = !set && !earlier.length;
    byId("kept").classList.toggle("held", Boolean(set));
    fill(byId("kept"), icon("pin"), set ? heldBar(set) : earlier.length > 0 && earlierBar(earlier));
  }

  return {
    /** The buttons for one topic. */
    actions(topic, { topics, options, result, set }) {
      const stored = set?.topics ?? result.topic_set;
      const others = flatten(topics).filter((other) => other !== topic && !other.isOther);
      const remove = () => edit({ delete: topic.key }, `Deleted “${topic.label}”`, topic.parent?.address ?? "");
      return [
        topic.key &&
          stored && [
            button("pencil", "Rename", "Give it a name of your own", () => rename(topic, stored)),
            others.length > 0 && button("merge", "Merge", "Join it with another topic", () => merge(topic, others)),
            button("trash", "Delete", "Remove it, and keep the other topics as they are", remove),
          ],
        !options.topics &&
          button("ban", "Ban", "Never show this label, and group the hits again", () => ban(topic.label)),
      ];
    },

    /** The bars above the topics. */
    draw({ set, earlier, result, hits, total }) {
      const hold = () => act("Keeping the topics", "", async (answer) => ({ set: (await held(answer)).id }));
      drawBar(set, earlier);
      const scope =
        total > hits.length ? `all ${count(total, "hit")}, and not only the top ones` : "these hits, with more time";
      fill(
        byId("curation"),
        button("compass", "Discover", `Find the themes of ${scope}`, () => discover(set)),
        !set &&
          result.topic_set &&
          result.clusters.length > 0 &&
          button("pin", "Keep", "Hold these topics for other searches", hold),
      );
    },
  };
}

const shownIn = (stored) => stored.topics.filter((topic) => !topic.merged_into && !topic.deleted);

function withAdvice(error) {
  if (/timeout_ms|given up after/.test(error.message))
    error.message =
      "The server's max_timeout_ms ran out. Narrow the query, or run es-topiclabel discover, which has no time limit, and open its file here.";
  throw error;
}

/** The state that uses the topic set in a file, and with it the set's own fields. The server checks it. */
export async function openTopicSet(file, signal) {
  const topics = await call("workbench/topic-set", { body: file, signal });
  const { id } = await keepHere({ name: file.name, topics });
  return { set: id, topic: "", options: without(readState().options, ["fields"]) };
}
