// Messages that the server has not acknowledged. One that is sent again keeps its Idempotency-Key and its
// time, so that it is stored once even if only the reply was lost.

import { call, inSpace } from "./api.js";
import { inTab } from "./kept.js";

const underWay = new Set();

export function outbox(space) {
  const read = () => inTab.get(`unsent.${space}`) ?? [];
  const write = (letters) => inTab.set(`unsent.${space}`, letters);
  const drop = ({ key }) => write(read().filter((letter) => letter.key !== key));
  const amend = (key, change) =>
    write(read().map((letter) => (letter.key === key ? { ...letter, ...change } : letter)));
  const failed = () => read().filter(({ key }) => !underWay.has(key));

  function add(request) {
    const earlier = failed().find((letter) => letter.request.text === request.text);
    const same = earlier && !earlier.refused && JSON.stringify(earlier.request) === JSON.stringify(request);
    const letter = same ? earlier : { key: randomKey(), at: localNow(), request };
    if (earlier) drop(earlier);
    write([...read(), letter]);
    underWay.add(letter.key);
    return letter;
  }

  /** A repeat goes to the session of the first try, where it may have arrived. */
  async function post(letter, current) {
    const { key, at, request, session = current ?? null } = letter;
    amend(key, { session });
    try {
      const body = { ...request, at, session };
      const reply = await call("POST", inSpace(space, "chat"), body, { "Idempotency-Key": key });
      drop(letter);
      return reply;
    } catch (error) {
      amend(key, { refused: error.code === "erased" });
      throw error;
    } finally {
      underWay.delete(key);
    }
  }

  return { add, post, drop, failed };
}

/** `crypto.randomUUID` is missing where the console is served without TLS. */
const randomKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");

/** With the browser's offset, so that "yesterday" and the dates in replies follow the user's calendar. */
function localNow() {
  const minutes = -new Date().getTimezoneOffset();
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return new Date(Date.now() + minutes * 60_000)
    .toISOString()
    .replace("Z", (minutes < 0 ? "-" : "+") + offset);
}
