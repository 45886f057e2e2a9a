// The settings panel, built from the server's own description of its options and plugins.

import { control } from "./controls.js";
import { byId, fill, h, icon } from "./dom.js";
import { withoutBlanks } from "./state.js";

// Each of these options chooses a method of the kind with the same name.
const KINDS = ["algorithm", "labeler", "embedder"];
const SHAPE = ["max_clusters", "min_cluster_size", "depth", "window"];
const SET_ELSEWHERE = ["fields", "query", "compare", "params", "banned_labels"];

// A reply that arrives while the user types in the next control must not wipe it.
let isTyping = false;
for (const type of ["input", "change", "focusout"])
  byId("settings").addEventListener(type, () => (isTyping = type === "input"));

const methodsOf = (catalogue, kind) =>
  catalogue.plugins.flatMap((plugin) => plugin.methods).filter((method) => method.kind === kind);

export const methodNames = (catalogue, kind) =>
  methodsOf(catalogue, kind)
    .map(({ name }) => name)
    .sort();

/** `defaults` are what the page sends where `options` is silent; `fields` are `{available, used}`. */
export function drawSettings(catalogue, { options, defaults, fields }, update) {
  if (isTyping) return;
  const { properties, $defs } = catalogue.options;
  const option = (name) => {
    const schema = {
      ...properties[name],
      ...choicesOf(catalogue, name),
      ...(name in defaults && { default: defaults[name] }),
    };
    // Another plugin would refuse the parameters of this one.
    const reset = KINDS.includes(name) && { params: undefined };
    return control(name, schema, $defs, options[name], (value) => update({ [name]: value, ...reset }));
  };
  const prominent = ["algorithm", "labeler", ...(catalogue.taxonomies?.length ? ["taxonomy"] : [])];
  const others = Object.keys(properties).filter(
    (name) => ![...prominent, ...SHAPE, ...SET_ELSEWHERE, "taxonomy"].includes(name),
  );
  fill(
    byId("main-settings"),
    section("Fields", fieldChips(fields, options, update)),
    section("Method", prominent.map(option)),
    section("Shape", h("div", { class: "pairs" }, SHAPE.map(option))),
    section("Banned labels", bannedChips([options.banned_labels ?? []].flat(), update)),
  );
  const parameters = chosenMethods(catalogue, options).map((method) =>
    parameterControls(method, options.params ?? {}, update),
  );
  fill(byId("parameters"), parameters);
  byId("parameters").parentElement.hidden = !parameters.some(Boolean);
  fill(byId("more-settings"), others.map(option));
  byId("reset").disabled = Object.keys(options).length === 0;
}

export function drawLabelerChoice(catalogue, compared, shown, update) {
  const names = methodNames(catalogue, "labeler").filter((name) => name !== shown);
  fill(
    byId("labelers"),
    h("span", { class: "muted" }, "Compare with"),
    toggles("labeler", names, compared, (compare) => compare.length && update({ compare })),
  );
}

const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);

function choicesOf(catalogue, name) {
  if (name === "taxonomy") return { enum: catalogue.taxonomies };
  if (!KINDS.includes(name)) return {};
  return { enum: [...new Set([...methodNames(catalogue, name), ...(name === "embedder" ? ["none"] : [])])] };
}

function chosenMethods(catalogue, options) {
  const chosen = (kind) => options[kind] ?? catalogue.options.properties[kind].default ?? "auto";
  return KINDS.flatMap((kind) => methodsOf(catalogue, kind).filter(({ name }) => name === chosen(kind)));
}

function parameterControls({ kind, name, params: parameters }, params, update) {
  const set = (key) => (value) =>
    update({ params: withoutBlanks({ ...params, [name]: withoutBlanks({ ...params[name], [key]: value }) }) });
  const controls = Object.entries(parameters?.properties ?? {}).map(([key, schema]) =>
    control(`${name}.${key}`, schema, parameters.$defs, params[name]?.[key], set(key)),
  );
  return controls.length > 0 && section(`${kind}: ${name}`, controls);
}

function fieldChips({ available, used }, options, update) {
  const chosen = [options.fields ?? used].flat();
  const paths = chosen.map((field) => field.split("^")[0]);
  const names = [...new Set([...available.map((name) => chosen[paths.indexOf(name)] ?? name), ...chosen])];
  if (!names.length) return h("p", { class: "muted" }, "No text fields yet.");
  return h(
    "div",
    { class: "chips" },
    toggles("field", names, chosen, (fields) => update({ fields })),
  );
}

function toggles(kind, names, chosen, set) {
  const toggle = (name) => set(chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name]);
  return names.map((name) =>
    h(
      "button",
      {
        class: "chip",
        "data-key": `${kind}-${name}`,
        "aria-pressed": String(chosen.includes(name)),
        onclick: () => toggle(name),
      },
      name,
    ),
  );
}

function bannedChips(banned, update) {
  const allow = (label) => update({ banned_labels: banned.filter((other) => other !== label) });
  const chip = (label) =>
    h("button", { class: "chip", "aria-label": `Allow “${label}”`, onclick: () => allow(label) }, label, icon("close"));
  const onchange = ({ target }) => target.value.trim() && update({ banned_labels: [...banned, target.value.trim()] });
  return [
    banned.length > 0 && h("div", { class: "chips" }, banned.map(chip)),
    h("input", { "data-key": "ban", "aria-label": "Ban a label", placeholder: "A phrase, or a pattern*", onchange }),
  ];
}
