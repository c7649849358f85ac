// Calls to the server. The API key lasts as long as the tab.

const KEY = "fieldwalk.key";

export const hasKey = () => Boolean(sessionStorage.getItem(KEY));

export const setKey = (key) => (key ? sessionStorage.setItem(KEY, key) : sessionStorage.removeItem(KEY));

export const mayRead = ({ spaces }, space) =>
  spaces.some((own) => (own.endsWith("*") ? space.startsWith(own.slice(0, -1)) : own === space));

export const inSpace = (space, ...rest) =>
  ["v1/spaces", ...[space, ...rest].map(encodeURIComponent)].join("/");

export async function call(method, path, body, headers) {
  const response = await send(method, path, body, headers);
  return response.status === 204 ? null : response.json();
}

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return call("GET", given.length ? `${path}?${new URLSearchParams(given)}` : path);
}

/** Imports a file, calling `progress(done, total)` as the server works through it. */
export async function upload(space, file, fields, progress = () => {}) {
  const response = await send("POST", `${inSpace(space, "imports")}?progress=true`, formOf(file, fields));
  for await (const line of lines(response)) {
    if (line.error) throw new Error(line.error.message);
    if (line.files) return line;
    progress(line.done, line.total);
  }
  throw new Error(`The server stopped while importing ${fields.name}. Upload it again.`);
}

/** What importing the file would do. Nothing is stored. */
export const rehearseUpload = (space, file, fields) =>
  call("POST", `${inSpace(space, "imports")}?dry_run=true`, formOf(file, fields));

function formOf(file, fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.set(name, value);
  form.set("file", file, "upload");
  return form;
}

async function send(method, path, body, headers = {}) {
  if (hasKey()) headers.Authorization = `Bearer ${sessionStorage.getItem(KEY)}`;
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
  Object.assign(error, { status: response.status, code: reply?.error?.code });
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
