// A memory's text, with the words that matter marked. A long one is cut down to the part around the first.

import { fill, h } from "./dom.js";
import { markdown } from "./markdown.js";

const [SHOWN_CHARS, SHOWN_LINES] = [550, 10];

/** `marks` are exact quotes, or global regular expressions. A fact is an exact value, and never Markdown. */
export function excerpt({ text, role }, marks = []) {
  const asStored = () => h("p.text", text);
  const rendered = role === "fact" ? asStored() : markdown(text);
  const differs = rendered.textContent.replace(/\s/g, "") !== text.replace(/\s/g, "");
  const long = text.length > SHOWN_CHARS || text.split("\n", SHOWN_LINES + 1).length > SHOWN_LINES;
  const body = h(long ? "div.clipped" : "div", marked(rendered, marks));
  if (long) showFirstMark(body);
  const toggles = [
    long && toggle("Show all", "Show less", (on) => body.classList.toggle("clipped", !on)),
    differs &&
      toggle("As stored", "Formatted", (on) => fill(body, on ? marked(asStored(), marks) : rendered)),
  ];
  return h("div.excerpt", body, toggles);
}

function toggle(off, on, switched) {
  const flip = ({ currentTarget: button }) => {
    button.textContent = button.textContent === off ? on : off;
    switched(button.textContent === on);
  };
  return h("button.link", { onclick: flip }, off);
}

/** Each time that it is laid out anew, as it has no size before it is on the page. */
function showFirstMark(body) {
  new ResizeObserver(() => {
    const top = body.querySelector("mark")?.getBoundingClientRect().top;
    if (top) body.scrollTop += top - body.getBoundingClientRect().top - body.clientHeight / 4;
  }).observe(body);
}

function marked(element, marks) {
  if (!marks.length) return element;
  element.normalize();
  const spans = marks.flatMap((mark) => spansOf(element.textContent, mark)).sort((a, b) => a[0] - b[0]);
  const [walker, nodes] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  let start = 0;
  for (const node of nodes) {
    const own = spans.filter(([from, to]) => to > start && from < start + node.length);
    if (own.length) node.replaceWith(fill(new DocumentFragment(), cutAt(node.data, own, start)));
    start += node.length;
  }
  return element;
}

/** A quote is looked for as it stands, and then as it reads without its Markdown. */
function spansOf(text, mark) {
  const span = (hit) => [hit.index, hit.index + hit[0].length];
  if (mark instanceof RegExp) return [...text.matchAll(mark)].map(span);
  for (const quote of [mark, markdown(mark).textContent]) {
    const words = quote.slice(0, 5000).match(/\S+/g) ?? [];
    const hit = text.match(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s*"));
    if (hit?.[0]) return [span(hit)];
  }
  return [];
}

function cutAt(text, spans, start) {
  const parts = [];
  let at = 0;
  for (const span of spans) {
    const [from, to] = span.map((edge) => Math.max(at, edge - start));
    if (to > from) parts.push(text.slice(at, from), h("mark", text.slice(from, to)));
    at = to;
  }
  return [...parts, text.slice(at)];
}
