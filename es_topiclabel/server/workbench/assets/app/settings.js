// The settings panel, built from the server's own description of its options and plugins.

import { byId, fill, h } from "../view/dom.js";
import { bannedChips, fieldChoice, labelerChoice, layoutControls } from "./choices.js";
import { control } from "./controls.js";
import { layered, listed } from "./options.js";

// Each of these options chooses a method of the kind with the same name.
const KINDS = ["algorithm", "labeler", "embedder"];
const METHOD = ["algorithm", "labeler", "taxonomy"];
const SHAPE = ["max_clusters", "min_cluster_size", "depth", "window"];
const SET_ELSEWHERE = [
  "fields",
  "query",
  "compare",
  "params",
  "banned_labels",
  "min_confidence",
  "keep_topics",
  "selected",
  "topic_aggs",
];

const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);

/** Gives `draw({source, state, defaults})`, where `defaults` are what runs if the state's options are silent. */
export function createSettings(catalogue, { update, reset }) {
  const methods = catalogue.plugins.flatMap((plugin) => plugin.methods);
  const { properties, $defs } = catalogue.options;
  const drawnFor = new Map();
  let chosen = {};
  let outsideChanges = 0;

  byId("reset").onclick = reset;
  byId("toggle-settings").onclick = ({ currentTarget: button }) => {
    button.ariaExpanded = byId("page").classList.toggle("with-settings");
  };

  // A part is drawn again only if it must be. Replacing a control would cost the click or the typing under way in it.
  function part(id, dependencies, build) {
    const signature = JSON.stringify(dependencies);
    if (drawnFor.get(id) !== signature) fill(byId(id), build());
    drawnFor.set(id, signature);
  }

  function setOwn(change) {
    chosen = { ...chosen, ...change };
    update(change);
  }

  function parameterControls({ kind, name, params: schema }, defaults) {
    const set = (key) => (value) =>
      setOwn({ params: { ...chosen.params, [name]: { ...chosen.params?.[name], [key]: value } } });
    const valueIn = (params, key) => params?.[name]?.[key] ?? params?.[key];
    const controls = Object.entries(schema?.properties ?? {}).map(([key, property]) =>
      control(
        `${name}.${key}`,
        withDefault(property, valueIn(defaults.params, key)),
        schema.$defs,
        valueIn(chosen.params, key),
        set(key),
      ),
    );
    return controls.length > 0 && section(`${kind}: ${name}`, controls);
  }

  return function draw({ source, state, defaults }) {
    if (JSON.stringify(state.options) !== JSON.stringify(chosen)) outsideChanges += 1;
    chosen = state.options;
    const options = layered(defaults, chosen);
    const { unusable, withheld } = source.operator;
    const usable = (kind) =>
      methods
        .filter((one) => one.kind === kind && !unusable.includes(`${kind}:${one.name}`))
        .map(({ name }) => name)
        .sort();
    const choices = {
      algorithm: usable("algorithm"),
      labeler: usable("labeler"),
      embedder: [...usable("embedder"), "none"],
      taxonomy: catalogue.taxonomies,
      topics: catalogue.topic_sets,
    };
    // A topic set is shown whole, unless a depth is given.
    const shown = state.set || options.topics ? { depth: "all", ...defaults } : defaults;
    const isOffered = (name) => name in properties && choices[name]?.length !== 0;
    const option = (name) => {
      const schema = choices[name] ? { ...properties[name], anyOf: undefined, enum: choices[name] } : properties[name];
      return control(name, withDefault(schema, shown[name]), $defs, chosen[name], (value) => setOwn({ [name]: value }));
    };
    const controls = (id, names, wrap) =>
      part(id, [outsideChanges, choices, names.map((name) => shown[name])], () =>
        wrap(names.filter(isOffered).map(option)),
      );
    const inUse = methods.filter(
      ({ kind, name }) => KINDS.includes(kind) && name === (options[kind] ?? properties[kind].default ?? "auto"),
    );
    const others = Object.keys(properties).filter((name) => ![...METHOD, ...SHAPE, ...SET_ELSEWHERE].includes(name));
    const [fields, banned, compared] = [options.fields, options.banned_labels, options.compare].map(listed);
    const labelers = choices.labeler.filter((name) => name !== (options.labeler ?? options.algorithm ?? "auto"));

    part("layout", [state.digest, state.sheet, state.header], () => {
      const layout = layoutControls(source, state, (change) => update({ fields: undefined }, change));
      return layout.length > 0 && section("File", h("div", { class: "pairs" }, layout));
    });
    part("fields", [source.fields.offered, fields], () =>
      section(
        "Fields",
        fieldChoice(source.fields.offered, fields, (fields) => setOwn({ fields })),
      ),
    );
    controls("method", METHOD, (made) => section("Method", made));
    controls("shape", SHAPE, (made) => section("Shape", h("div", { class: "pairs" }, made)));
    part("bans", banned, () =>
      section(
        "Banned labels",
        bannedChips(banned, (labels) => setOwn({ banned_labels: labels })),
      ),
    );
    part("parameters", [outsideChanges, defaults.params, inUse], () =>
      inUse.map((method) => parameterControls(method, defaults)),
    );
    controls("more-settings", others, (made) => made);
    part("labelers", [labelers, compared], () => labelerChoice(labelers, compared, (compare) => setOwn({ compare })));
    byId("parameters").parentElement.hidden = !byId("parameters").children.length;
    byId("withheld").textContent = withheld.length ? `The server also sets ${withheld.join(", ")}.` : "";
    byId("reset").disabled = Object.keys(chosen).length === 0;
  };
}

const withDefault = (schema, value) => (value === undefined ? schema : { ...schema, default: value });
