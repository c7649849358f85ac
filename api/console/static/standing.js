// Whether a memory still stands. The server reads for each answer, so only cards in view ask, one at a time.

import { get, inSpace } from "./api.js";
import { toast } from "./dom.js";

export const historyOf = async (space, id) => (await get(inSpace(space, "memories", id, "history"))).items;

/** The memory that changed or took back something that this one says, if any did. */
async function successor(space, id) {
  const standing = new Map((await historyOf(space, id)).map((version) => [version.id, version]));
  return standing.get(standing.get(id)?.superseded_by);
}

/** `watch` has a card told its memory's successor once it is in view, and `recheck` has them all told again. */
export function standings(space) {
  const cards = new Map();
  const inView = new Set();
  let asking = false;

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
    if (!asking) askInTurn();
  });

  async function askInTurn() {
    asking = true;
    for (const card of inView) {
      inView.delete(card);
      observer.unobserve(card);
      if (!card.isConnected) continue;
      const { id, tell } = cards.get(card);
      await successor(space, id).then(tell, (error) => error.status === 404 || toast(error.message));
    }
    asking = false;
  }

  function watch(card, id, tell) {
    cards.set(card, { id, tell });
    observer.observe(card);
  }

  const recheck = () => [...cards.keys()].forEach((card) => card.isConnected && observer.observe(card));
  return { watch, recheck };
}
