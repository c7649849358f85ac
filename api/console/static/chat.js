// The conversation, with the inspector beside it, or under the chosen turn on a narrow screen.

import { call, get, inSpace } from "./api.js";
import { composer } from "./composer.js";
import { confirmErasure } from "./dialogs.js";
import { action, badge, h, loader, problem, shorten } from "./dom.js";
import { inspect } from "./inspector.js";
import { amend, go } from "./place.js";
import { suggestions, welcome } from "./sample.js";

const NARROW = matchMedia("(max-width: 860px)");

export function chatPage(context) {
  const { space } = context;
  let { session } = context;
  const log = h("div.log", { role: "log", "aria-label": "Conversation" });
  const scroller = h("div.scroller", !session && welcome(context), log);
  const bar = h("div.bar");
  const inspector = inspectorFor(space, log);
  const drawBar = () => loader(bar)(() => sessionBar({ ...context, session }));

  async function send(request) {
    const waiting = h("article.turn", h("p.said", request.text), h("p.reply.muted", "Recalling…"));
    log.append(waiting);
    scroller.querySelector(".welcome")?.remove();
    waiting.scrollIntoView({ block: "end" });
    try {
      const reply = await call("POST", inSpace(space, "chat"), { ...request, session });
      const turn = turnView({ ...reply, text: request.text }, inspector);
      waiting.replaceWith(turn);
      turn.scrollIntoView({ block: "nearest" });
      if (!NARROW.matches) inspector.open(turn);
      if (session || !log.isConnected) return;
      session = reply.session;
      amend({ session });
      drawBar();
    } finally {
      waiting.remove();
    }
  }

  const form = composer(context, send);
  drawBar();
  if (session) showEarlier(context, log, inspector);
  return h(
    "div.chat",
    h("section.talk", bar, scroller, suggestions(space, form.say), form.element),
    inspector.aside,
  );
}

async function showEarlier({ space, session, turn: wanted }, log, inspector, cursor) {
  try {
    const page = await get(inSpace(space, "turns"), { session, cursor });
    const turns = page.items.reverse().map((turn) => turnView(turn, inspector));
    const more = (event) => {
      event.target.remove();
      showEarlier({ space, session }, log, inspector, page.next_cursor);
    };
    log.prepend(
      ...(page.next_cursor ? [h("button", { onclick: more }, "Show earlier turns")] : []),
      ...turns,
    );
    const chosen = turns.find((turn) => turn.dataset.id === wanted) ?? turns.at(-1);
    chosen?.scrollIntoView({ block: "end" });
    if (chosen && !cursor && !NARROW.matches) inspector.open(chosen);
  } catch (error) {
    log.prepend(problem(error));
  }
}

function turnView({ turn_id, text, surface, outcome }, inspector) {
  const erased = h("p.muted", "Erased with a memory that it used.");
  const why = h("button.link", { "aria-expanded": "false", onclick: () => inspector.toggle(turn) }, "Why?");
  const turn = h(
    "article.turn",
    { "data-id": turn_id },
    h("p.said", text ?? h("em.muted", "Erased")),
    h("div.reply", surface ? surfaceView(surface) : erased, h("footer", badge(outcome), why)),
  );
  return turn;
}

/** An extractive reply is a short answer above its quotes. Any other reply is shown as it is. */
function surfaceView(surface) {
  const [, answer, quotes] = surface.match(/^([^“\n].{0,200})\n(“[^]*)$/) ?? [];
  return answer ? [h("p.answer", answer), h("p.quotes", quotes)] : h("p", surface);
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
  const open = (turn) => {
    mark(turn);
    if (log.isConnected) amend({ turn: turn.dataset.id });
    load(() => inspect(space, turn.dataset.id));
  };
  NARROW.onchange = () => mark(log.querySelector("[aria-expanded=true]")?.closest(".turn"));
  return { aside, open, toggle: (turn) => (turn.contains(panel) ? mark(null) : open(turn)) };
}

async function sessionBar({ space, session, caller }) {
  const { items } = await get(inSpace(space, "turns"), { limit: 200 });
  // The turns come newest first, so each session keeps its place by its last turn and is named by its first.
  const titles = new Map(items.map((turn) => [turn.session, shorten(turn.text ?? turn.session, 60)]));
  if (session && !titles.has(session)) titles.set(session, session);
  const options = [["", "New conversation"], ...titles].map(([value, title]) =>
    h("option", { value, selected: value === (session ?? "") }, title),
  );
  const erase = action(async () => {
    if (!(await confirmErasure("this conversation", "Its turns and the memories said in it are erased.")))
      return;
    await call("DELETE", inSpace(space, "sessions", session));
    go({ page: "chat", space });
  });
  const open = (event) => go({ page: "chat", space, session: event.target.value });
  return [
    h("select", { "aria-label": "Conversation", onchange: open }, options),
    session && h("button", { onclick: () => go({ page: "chat", space }) }, "New"),
    session && caller.write && h("button", { onclick: erase }, "Delete"),
  ];
}
