// One memory: who said it and when, with the words that matter marked.

import { badge, date, fill, h } from "./dom.js";

const SHOWN_CHARS = 420;

export function byline({ speaker, role, title, at, ref }) {
  const who = speaker ?? title ?? (role === "assistant" ? "Assistant" : null);
  const file = role === "document" && ref;
  return h(
    "div.byline",
    who && h("strong", who),
    date(at),
    file && h("span.ref", file),
    role === "fact" && badge("fact"),
  );
}

/** The text with each of `marks` highlighted. A long one is cut down to the part around the first mark. */
export function excerpt(text, marks = []) {
  const spans = spansOf(text, marks);
  if (text.length <= SHOWN_CHARS * 1.3) return h("p.text", marked(text, spans, 0, text.length));
  const [from, to] = spans[0] ?? [0, 0];
  const start = from < SHOWN_CHARS / 2 ? 0 : from - SHOWN_CHARS / 3;
  const end = Math.min(text.length, Math.max(start + SHOWN_CHARS, to + 40));
  const body = h("span");
  const toggle = h("button.link", { onclick: () => show(toggle.textContent === "Show all") });
  function show(all) {
    if (all) fill(body, marked(text, spans, 0, text.length));
    else fill(body, start > 0 && "…", marked(text, spans, start, end), end < text.length && "…");
    toggle.textContent = all ? "Show less" : "Show all";
  }
  show(false);
  return h("p.text", body, " ", toggle);
}

/** `marks` are exact quotes, or global regular expressions. */
function spansOf(text, marks) {
  const spans = marks.flatMap((mark) => {
    if (mark instanceof RegExp)
      return [...text.matchAll(mark)].map((hit) => [hit.index, hit.index + hit[0].length]);
    const at = text.indexOf(mark);
    return at < 0 ? [] : [[at, at + mark.length]];
  });
  return spans.sort((a, b) => a[0] - b[0]);
}

function marked(text, spans, start, end) {
  const parts = [];
  let at = start;
  for (const [from, to] of spans) {
    if (to <= at || from >= end) continue;
    parts.push(
      text.slice(at, Math.max(at, from)),
      h("mark", text.slice(Math.max(at, from), Math.min(to, end))),
    );
    at = Math.min(to, end);
  }
  return [...parts, text.slice(at, end)];
}

/** The statements of a fact that changed, oldest first. */
export function timeline(history, shownId) {
  const step = (memory, index) =>
    h(
      "li",
      { "aria-current": memory.id === shownId && "true" },
      h(
        "div.row",
        byline(memory),
        index === history.length - 1 ? badge("latest", "answered") : badge("earlier"),
      ),
      excerpt(memory.text),
    );
  return h("ol.timeline", { "aria-label": "History" }, history.map(step));
}
