// The URL holds the state, so that a view can be bookmarked, shared and undone with Back.

const TEXTS = ["source", "q", "view", "topic"];

export function readState() {
  const parameters = new URLSearchParams(location.search);
  const texts = Object.fromEntries(TEXTS.map((name) => [name, parameters.get(name) ?? ""]));
  return { ...texts, options: parseOptions(parameters.get("options")) };
}

export function writeState(state, { replace = false } = {}) {
  const parameters = new URLSearchParams(TEXTS.filter((name) => state[name]).map((name) => [name, state[name]]));
  const options = withoutBlanks(state.options);
  if (Object.keys(options).length) parameters.set("options", JSON.stringify(options));
  if (`?${parameters}` !== location.search) history[replace ? "replaceState" : "pushState"](null, "", `?${parameters}`);
}

export function withoutBlanks(options) {
  const isBlank = (value) =>
    value === undefined || value === "" || (typeof value === "object" && !Object.keys(value ?? {}).length);
  return Object.fromEntries(Object.entries(options).filter(([, value]) => !isBlank(value)));
}

function parseOptions(text) {
  try {
    const options = JSON.parse(text);
    return options?.constructor === Object ? options : {};
  } catch {
    return {};
  }
}
