// A conversation from its end back: its turns, and the messages that came without one, as imported ones do.

import { get, inSpace } from "./api.js";

const PAGE_SIZE = 50;

/** Each call of the result gives the next older `items`, oldest first, and whether there are `more`. */
export function transcript(space, session) {
  const shown = new Set();
  const replyKey = (at, text) => `${Date.parse(at)} ${text}`;
  const turns = stream(inSpace(space, "turns"), { session }, (turn) =>
    shown.add(turn.memory_id).add(replyKey(turn.at, turn.surface)),
  );
  const memories = stream(inSpace(space, "memories"), { session, order: "newest" });

  async function next() {
    const turn = await turns.peek();
    const isShown = ({ id, at, text }) => shown.has(id) || shown.has(replyKey(at, text));
    let memory;
    while ((memory = await memories.peek()) && isShown(memory)) memories.take();
    if (!memory) return turn && turns;
    return turn && Date.parse(turn.at) >= Date.parse(memory.at) ? turns : memories;
  }

  return async () => {
    const items = [];
    let source;
    while ((source = await next()) && items.length < PAGE_SIZE) items.unshift(source.take());
    return { items, more: Boolean(source) };
  };
}

function stream(path, query, fetched = () => {}) {
  let page = { items: [], next_cursor: "" };
  async function peek() {
    if (!page.items.length && page.next_cursor !== null) {
      page = await get(path, { ...query, cursor: page.next_cursor });
      page.items.forEach(fetched);
    }
    return page.items[0];
  }
  return { peek, take: () => page.items.shift() };
}
