// Deleting, after the server's dry run has shown what goes.

import { call, get, inSpace } from "./api.js";
import { ask } from "./dialogs.js";
import { count, h, shorten } from "./dom.js";
import { plain } from "./markdown.js";

const ROUTES = { memory_id: "memories", session: "sessions", document_id: "documents" };
const COUNTS = [
  ["memories", "memory", "memories"],
  ["versions", "earlier version", "earlier versions"],
  ["turns", "turn", "turns"],
  ["replies", "reply that used it", "replies that used it"],
  ["derived", "remembered LLM reply", "remembered LLM replies"],
  ["traces", "trace, in part: its reply stays", "traces, in part: their replies stay"],
  ["sessions", "conversation's context for follow-ups", "conversations' context for follow-ups"],
];

/** `named` is `{memory_id}`, `{session}`, `{document_id}`, or `{}` for the space. Gives the dry run, or null. */
export async function erase(space, named, what, quoted) {
  const preview = get(inSpace(space, "erasure"), named);
  const text = quoted && `“${shorten(plain(quoted), 120)}”`;
  const details = preview.then((found) => [losses(found, space), h("p.muted", "This cannot be undone.")]);
  if (!(await ask({ title: `Delete ${what}?`, text, details, verb: "Delete", danger: true }))) return null;
  const path = Object.entries(named).flatMap(([kind, name]) => [ROUTES[kind], name]);
  await call("DELETE", inSpace(space, ...path));
  return preview;
}

function losses(preview, space) {
  const lines = COUNTS.filter(([key]) => preview[key]).map(([key, ...words]) =>
    count(preview[key], ...words),
  );
  if (!lines.length) return [h("p", "There is nothing in it to erase.")];
  const unlisted = preview.replies + preview.derived - preview.items.length;
  const items = [
    ...preview.items.map((item) => lossText(item, space)),
    unlisted > 0 && `${count(unlisted, "reply", "replies")} not listed here`,
  ].filter(Boolean);
  const list = (spec, attributes, texts) =>
    h(
      spec,
      attributes,
      texts.map((text) => h("li", text)),
    );
  return [
    h("div", "This erases:", list("ul", {}, lines)),
    items.length > 0 && list("ul.losses", { "aria-label": "Replies that go", tabindex: "0" }, items),
  ];
}

function lossText({ kind, text, space: home }, space) {
  const words = text ? `“${shorten(text, 90)}”` : "an erased message";
  return `${kind === "reply" ? "The reply to" : "The LLM reply"} ${words}${home === space ? "" : ` in ${home}`}`;
}
