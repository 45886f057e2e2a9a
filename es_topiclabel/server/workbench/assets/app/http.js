// Calls to the server. Paths are relative to the page, so the app can be mounted anywhere.

import { reasonIn } from "./wording.js";

/** What went wrong, in words for the user. */
export class Failure extends Error {
  constructor(title, message, status) {
    super(message);
    Object.assign(this, { title, status });
  }
}

const TITLES = {
  401: "The search engine asks for a login",
  403: "Your login is not allowed to do this",
  429: "The server is busy",
  502: "The search engine cannot be reached",
  503: "The search engine is not ready",
  504: "The search engine did not answer in time",
};

/** The server's reply, as JSON or as a blob. A failure that has no `title` is one of the request itself. */
export async function call(path, { body, signal, as = "json" } = {}) {
  const isFile = body instanceof Blob;
  const post = body && {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  let response, reply;
  try {
    response = await fetch(path, { ...post, signal });
    reply = await (response.ok && as === "blob" ? response.blob() : response.text());
  } catch {
    signal?.throwIfAborted();
    throw new Failure("The server cannot be reached", "Check the network, and that es-topiclabel is still running.");
  }
  if (response.ok && as === "blob") return reply;
  if (response.ok && /^\s*[[{]/.test(reply)) return JSON.parse(reply);
  if (response.ok) throw new Failure("Something else answered", "It may be a gateway's login page. Reload this page.");
  throw new Failure(
    TITLES[response.status],
    reasonIn(reply) ?? `The answer had status ${response.status}.`,
    response.status,
  );
}
