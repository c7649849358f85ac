// The memories page: browse, search, import and delete.

import { call, get, inSpace } from "./api.js";
import { documentList } from "./documents.js";
import { action, badge, count, day, fill, h, loader, shorten, toast } from "./dom.js";
import { erase } from "./erasure.js";
import { excerpt } from "./excerpt.js";
import { byline, timeline } from "./memory.js";
import { go } from "./place.js";
import { historyOf, standings } from "./standing.js";
import { uploader } from "./upload.js";

const PAGE_SIZE = 30;
const READ_ONLY = "This key is read-only: it can browse and search, but not import or delete.";

export function memoriesPage(context) {
  const { space, caller } = context;
  const heading = h("h2", { tabindex: "-1" }, "Memories");
  const list = h("div.memories");
  const load = loader(list);
  const { watch, recheck } = standings(space);
  const documents = documentList(context, refreshAll);
  const query = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    "data-start": true,
  });
  const mode = h("select", { "aria-label": "Search by" }, h("option", "by meaning"), h("option", "by words"));

  async function recount() {
    const { items } = await get("v1/spaces");
    heading.textContent = count(
      items.find(({ name }) => name === space)?.memories ?? 0,
      "memory",
      "memories",
    );
  }

  function refresh() {
    const words = query.value.trim();
    const card = (memory) =>
      memoryCard(context, memory, patterns(words, mode.selectedIndex === 0 ? 4 : 1), { watch, erased });
    load(async () => {
      const cards = await (words && mode.selectedIndex === 0 ? recalled : listed)(space, words, card);
      await recount();
      return cards.length ? cards : h("p.muted.hint", words ? "Nothing matches." : "This space is empty.");
    });
  }

  function refreshAll() {
    documents.refresh();
    refresh();
  }

  async function erased({ derived }) {
    if (derived) return refreshAll();
    documents.refresh();
    recheck();
    for (const history of list.querySelectorAll(".history")) fill(history);
    heading.focus({ preventScroll: true });
    await recount();
  }

  let typing;
  const later = () => {
    clearTimeout(typing);
    typing = setTimeout(refresh, 250);
  };
  refreshAll();
  return h(
    "div.page",
    h("div.row", heading, caller.write && eraseSpaceButton(space)),
    caller.write ? uploader(space, refreshAll) : h("p.muted", READ_ONLY),
    documents.element,
    h(
      "form.row",
      { role: "search", oninput: later, onsubmit: (event) => event.preventDefault() },
      query,
      mode,
    ),
    list,
  );
}

async function recalled(space, words, card) {
  const { results } = await call("POST", inSpace(space, "recall"), { queries: [words], k: 10 });
  return (await Promise.all(results[0].map((hit) => get(inSpace(space, "memories", hit.memory_id))))).map(
    card,
  );
}

async function listed(space, search, card, cursor) {
  const page = await get(inSpace(space, "memories"), { order: "newest", limit: PAGE_SIZE, search, cursor });
  const more = action(async ({ currentTarget: button }) => {
    const cards = await listed(space, search, card, page.next_cursor);
    button.replaceWith(...cards);
    cards[0]?.querySelector("button")?.focus();
  });
  return [
    ...page.items.map(card),
    ...(page.next_cursor ? [h("button", { onclick: more }, "Show more")] : []),
  ];
}

function patterns(words, shortest) {
  const parts = (words.match(/[\p{L}\p{N}]+/gu) ?? []).filter((part) => part.length >= shortest);
  return parts.map((part) => new RegExp(part, "giu"));
}

function memoryCard({ space, caller }, memory, marks, { watch, erased }) {
  const [later, past] = [h("p.later"), h("div.history")];
  const showHistory = action(async () => {
    if (past.hasChildNodes()) return fill(past);
    const history = await historyOf(space, memory.id);
    fill(past, history.length ? timeline(history, memory.id) : h("p.muted", "Nothing in this has changed."));
  });
  const remove = action(async () => {
    const gone = await erase(space, { memory_id: memory.id }, "this memory", memory.text);
    if (!gone) return;
    card.remove();
    toast("Deleted.");
    await erased(gone);
  });
  const buttons = [
    memory.role === "user" && h("button.link", { onclick: showHistory }, "History"),
    caller.write && h("button.link", { onclick: remove }, "Delete"),
  ];
  const card = h("article.card", h("div.row", byline(memory), buttons), excerpt(memory, marks), later, past);
  if (memory.role === "user")
    watch(card, memory.id, (by) =>
      fill(later, by && [badge("replaced"), ` ${day(by.at)}: `, h("q", shorten(by.text, 120))]),
    );
  return card;
}

function eraseSpaceButton(space) {
  const remove = action(async () => {
    if (await erase(space, {}, `the space “${space}”`)) go({ page: "chat" });
  });
  return h("button", { onclick: remove }, "Delete space");
}
