// Calls to the server. Paths are relative to the page, so the app can be mounted anywhere.

export async function call(path, { body, signal } = {}) {
  const isFile = body instanceof Blob;
  const post = body && {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  const response = await fetch(path, { ...post, signal }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  const { error } = reply ?? {};
  throw new Error(
    error?.root_cause?.[0]?.reason ?? error?.reason ?? error ?? `The server answered with status ${response.status}.`,
  );
}
