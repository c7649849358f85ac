// Building elements. Strings only ever become text nodes, so stored markup stays text.

/** `h("button.primary", {onclick}, "Send")`. Null and false children and attributes are left out. */
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

export const badge = (text, kind = text) => h("span.badge", { "data-kind": kind }, text);

export const problem = (error) => h("p.problem", { role: "alert" }, error.message);

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export const shorten = (text, length) =>
  text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text;

/** In the browser's zone, unless another is given. */
export const day = (at, timeZone) =>
  new Date(at).toLocaleDateString("en-GB", { dateStyle: "long", timeZone });

/** A document that states only a day is stored at midnight UTC, and that day holds in every zone. */
export function date(at, ofDocument = false) {
  if (ofDocument && Date.parse(at) % 86_400_000 === 0) return h("time", { datetime: at }, day(at, "UTC"));
  const title = new Date(at).toLocaleString("en-GB", { dateStyle: "full", timeStyle: "long" });
  return h("time", { datetime: at, title }, day(at));
}

let toastTimer;

export function toast(message) {
  const element = document.querySelector("#toast");
  element.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), 6000);
}

/** An event handler that ignores repeats while it runs, and shows its failure. */
export function action(work) {
  let running = false;
  return async (event) => {
    const control = event.currentTarget;
    if (running) return;
    running = true;
    control.setAttribute("aria-busy", "true");
    try {
      await work(event);
    } catch (error) {
      toast(error.message);
    } finally {
      running = false;
      control.removeAttribute("aria-busy");
    }
  };
}

/** Fills `element` with what `load` gives. If asked again meanwhile, only the later answer is shown. */
export function loader(element) {
  let latest;
  return async (load) => {
    const mine = (latest = load().catch(problem));
    element.setAttribute("aria-busy", "true");
    const content = await mine;
    if (mine === latest) fill(element, content).removeAttribute("aria-busy");
  };
}
