// Calls to the server. The API key lasts as long as the tab.

const KEY = "fieldwalk.key";

export const hasKey = () => Boolean(sessionStorage.getItem(KEY));

export const setKey = (key) => (key ? sessionStorage.setItem(KEY, key) : sessionStorage.removeItem(KEY));

export const inSpace = (space, ...rest) =>
  ["v1/spaces", ...[space, ...rest].map(encodeURIComponent)].join("/");

export async function call(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json();
}

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return call("GET", given.length ? `${path}?${new URLSearchParams(given)}` : path);
}

/** Imports a file, calling `progress(done, total)` as the server works through it. */
export async function upload(space, file, name, progress = () => {}) {
  const form = new FormData();
  form.set("name", name);
  form.set("file", file, "upload");
  const response = await send("POST", `${inSpace(space, "imports")}?progress=true`, form);
  for await (const line of lines(response)) {
    if (line.error) throw new Error(line.error.message);
    if (line.files) return line;
    progress(line.done, line.total);
  }
  throw new Error(`The server stopped while importing ${name}. Upload it again.`);
}

async function send(method, path, body) {
  const headers = hasKey() ? { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => null);
  const error = new Error(reply?.error?.message ?? `The server answered ${response.status}.`);
  error.status = response.status;
  if (error.status === 401) dispatchEvent(new CustomEvent("unauthorized", { detail: error }));
  throw error;
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}
