// A form control for any property of a JSON schema. A blank control means the default.

import { h, sentenceCase } from "../view/dom.js";

/** `set(value)` gets `undefined` for the default. */
export function control(key, property, definitions, value, set) {
  const schema = resolve(property, definitions);
  const kind = schema.enum ? "enum" : schema.type;
  const input = (INPUTS[kind] ?? INPUTS.json)(schema, value, set);
  input.dataset.key = key;
  const help = (schema.description ?? "").replaceAll("`", "");
  const name = h("span", {}, sentenceCase(key.split(".").at(-1)));
  return h("label", { class: `control ${kind}`, title: help }, name, input, h("small", {}, help));
}

/** Follow a reference, and take the first real type of a union. */
function resolve(property, definitions = {}) {
  const { $ref, anyOf, ...own } = property;
  const inner = $ref ? definitions[$ref.split("/").at(-1)] : anyOf?.find(({ type }) => type !== "null");
  const schema = inner ? { ...resolve(inner, definitions), ...own } : own;
  return schema.type === "array" && schema.items?.type !== "string" ? { ...schema, type: "json" } : schema;
}

function number(schema, value, set) {
  return h("input", {
    type: "number",
    value,
    min: schema.minimum ?? schema.exclusiveMinimum,
    max: schema.maximum ?? schema.exclusiveMaximum,
    step: schema.type === "integer" ? 1 : "any",
    placeholder: schema.default ?? "auto",
    onchange: ({ target }) => target.reportValidity() && set(target.value === "" ? undefined : target.valueAsNumber),
  });
}

function json(schema, value, set) {
  const onchange = ({ target }) => {
    try {
      target.setCustomValidity("");
      set(target.value.trim() ? JSON.parse(target.value) : undefined);
    } catch (error) {
      target.setCustomValidity(error.message);
      target.reportValidity();
    }
  };
  return h("input", {
    value: JSON.stringify(value),
    placeholder: JSON.stringify(schema.default ?? {}),
    spellcheck: "false",
    onchange,
  });
}

const INPUTS = {
  number,
  integer: number,
  json,
  string: (schema, value, set) =>
    h("input", { value, placeholder: schema.default, onchange: ({ target }) => set(target.value || undefined) }),
  boolean: (schema, value, set) =>
    h("input", {
      type: "checkbox",
      checked: Boolean(value ?? schema.default),
      onchange: ({ target }) => set(target.checked === Boolean(schema.default) ? undefined : target.checked),
    }),
  array: (schema, value, set) =>
    h(
      "textarea",
      {
        rows: 2,
        placeholder: "One on each line",
        onchange: ({ target }) => set(target.value.split("\n").filter((line) => line.trim())),
      },
      [value ?? schema.default ?? []].flat().join("\n"),
    ),
  enum(schema, value, set) {
    const choices = schema.enum.includes(schema.default) ? schema.enum : [undefined, ...schema.enum];
    const option = (choice) =>
      h("option", { selected: choice === (value ?? schema.default ?? undefined) }, String(choice ?? "default"));
    const onchange = ({ target }) =>
      set(choices[target.selectedIndex] === schema.default ? undefined : choices[target.selectedIndex]);
    return h("select", { onchange }, choices.map(option));
  },
};
