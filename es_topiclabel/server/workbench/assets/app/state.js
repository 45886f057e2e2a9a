// The URL holds the state, so that a view can be bookmarked, shared and undone with Back.

const TEXTS = [
  "source",
  "digest",
  "sheet",
  "header",
  "q",
  "set",
  "view",
  "topic",
  "time",
  "interval",
  "order",
  "period",
];

export function readState() {
  const parameters = new URLSearchParams(location.search);
  const texts = Object.fromEntries(TEXTS.map((name) => [name, parameters.get(name) ?? ""]));
  return { ...texts, options: parseOptions(parameters.get("options")) };
}

export function writeState(state, { replace = false } = {}) {
  const parameters = new URLSearchParams(TEXTS.filter((name) => state[name]).map((name) => [name, state[name]]));
  const options = JSON.stringify(state.options);
  if (options !== "{}") parameters.set("options", options);
  if (`?${parameters}` !== location.search) history[replace ? "replaceState" : "pushState"](null, "", `?${parameters}`);
}

function parseOptions(text) {
  try {
    const options = JSON.parse(text);
    return options?.constructor === Object ? options : {};
  } catch {
    return {};
  }
}
