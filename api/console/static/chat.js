// The conversation, with the inspector beside it, or under the chosen turn on a narrow screen.

import { composer } from "./composer.js";
import { action, badge, day, h, loader, problem } from "./dom.js";
import { inspect } from "./inspector.js";
import { markdown } from "./markdown.js";
import { byline } from "./memory.js";
import { amend, go } from "./place.js";
import { replyView } from "./reply.js";
import { suggestions, welcome } from "./sample.js";
import { sessionBar } from "./sessions.js";
import { transcript } from "./transcript.js";

const NARROW = matchMedia("(max-width: 860px)");

export function chatPage(context) {
  const { space } = context;
  let { session } = context;
  const log = h("div.log", { role: "log", "aria-label": "Conversation" });
  const scroller = h("div.scroller", !session && welcome(context), log);
  const bar = h("div.bar");
  const inspector = inspectorFor(space, log);
  const drawBar = () => loadBar(() => sessionBar({ ...context, session }));
  const loadBar = loader(bar);

  async function send(text, post) {
    const waiting = h("article.turn", h("p.said", text), h("p.reply.muted", "Recalling…"));
    log.append(waiting);
    scroller.querySelector(".welcome")?.remove();
    waiting.scrollIntoView({ block: "end" });
    try {
      const reply = await post(session);
      if (!log.isConnected) return void (session ||= reply.session);
      if (session && session !== reply.session) return go({ page: "chat", space, session: reply.session });
      const turn = turnView({ ...reply, text }, inspector);
      log.querySelector(`[data-id="${reply.turn_id}"]`)?.remove(); // a repeat whose first try arrived
      waiting.replaceWith(turn);
      turn.scrollIntoView({ block: "nearest" });
      if (!NARROW.matches) inspector.open(turn);
      if (session) return;
      session = reply.session;
      amend({ session });
      drawBar();
    } finally {
      waiting.remove();
    }
  }

  const form = composer(context, send);
  drawBar();
  if (session) showEarlier(context, log, inspector).catch((error) => log.prepend(problem(error)));
  return h(
    "div.chat",
    h("section.talk", bar, scroller, suggestions(space, form.say), form.element),
    inspector.aside,
  );
}

async function showEarlier({ space, session, turn: wanted }, log, inspector) {
  const earlier = transcript(space, session);
  const button = h("button", { onclick: action(addPage) }, "Show earlier turns");
  async function addPage() {
    const { items, more } = await earlier();
    const views = items.map((item) => (item.turn_id ? turnView(item, inspector) : messageView(item)));
    button.remove();
    log.prepend(...(more ? [button] : []), ...views);
    views.at(-1)?.scrollIntoView({ block: "end" });
    return views;
  }
  const turns = (await addPage()).filter((view) => view.dataset.id);
  const linked = wanted && turns.find((turn) => turn.dataset.id === wanted);
  linked?.scrollIntoView?.({ block: "end" });
  if (linked || (turns.length && !NARROW.matches)) inspector.open(linked || turns.at(-1));
}

function turnView(reply, inspector) {
  const why = h("button.link", { "aria-expanded": "false", onclick: () => inspector.toggle(turn) }, "Why?");
  const turn = h(
    "article.turn",
    { "data-id": reply.turn_id },
    h("p.said", { title: reply.at && day(reply.at) }, reply.text ?? h("em.muted", "Erased")),
    h("div.reply", replyView(reply), h("footer", badge(reply.outcome), why)),
  );
  return turn;
}

/** A message that was imported or stored directly, and so has no reply to explain. */
function messageView(memory) {
  return h(memory.role === "user" ? "article.said" : "article.reply", byline(memory), markdown(memory.text));
}

function inspectorFor(space, log) {
  const panel = h("div.inspector", h("p.muted.hint", "A turn's verdict, sources and walk appear here."));
  const aside = h("aside", { "aria-label": "Turn details", tabindex: "0" }, panel);
  const load = loader(panel);
  const mark = (chosen) => {
    for (const turn of log.querySelectorAll(".turn[data-id]")) {
      turn.querySelector("[aria-expanded]").setAttribute("aria-expanded", String(turn === chosen));
    }
    (chosen && NARROW.matches ? chosen : aside).append(panel);
  };
  const open = async (turn) => {
    mark(turn);
    if (log.isConnected) amend({ turn: turn.dataset.id });
    await load(() => inspect(space, turn.dataset.id));
    if (turn.contains(panel)) panel.scrollIntoView({ block: "nearest" });
  };
  const close = () => {
    mark(null);
    amend({ turn: null });
  };
  NARROW.onchange = () => mark(log.querySelector("[aria-expanded=true]")?.closest(".turn"));
  return { aside, open, toggle: (turn) => (turn.contains(panel) ? close() : open(turn)) };
}
