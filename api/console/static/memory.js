// One memory: who said it or where it stands, when, and how it changed.

import { badge, date, h } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { webLink } from "./inline.js";

export function byline({ speaker, role, title, at, ref, url, metadata }) {
  const filed = role === "document";
  const address = url ?? metadata?.url;
  const name = filed ? placeIn(metadata?.title, title) : title;
  const who = speaker ?? (role === "assistant" ? "Assistant" : null);
  const linked = typeof address === "string" && webLink(address, name || address);
  return h(
    "div.byline",
    who && h("strong", who),
    (linked || name) && h(who ? "span" : "strong", linked || name),
    date(at, filed),
    filed && ref && h("span.ref", ref),
    role === "fact" && badge("fact"),
  );
}

/** A passage's headings, after its document's title unless they start with that. */
function placeIn(document, headings) {
  if (typeof document !== "string" || headings?.startsWith(document)) return headings;
  return [document, headings].filter(Boolean).join(": ");
}

/** The statements of a fact that changed, oldest first. */
export function timeline(history, shownId) {
  const step = (memory) =>
    h(
      "li",
      { "aria-current": memory.id === shownId && !memory.replaced_at && "true" },
      h(
        "div.row",
        byline(memory),
        memory.replaced_at || memory.superseded_by ? badge("earlier") : badge("latest", "answered"),
      ),
      excerpt(memory),
    );
  return h("ol.timeline", { "aria-label": "History" }, history.map(step));
}
