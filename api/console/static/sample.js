// What an empty conversation shows, and the sample with its questions.

import { get, mayRead, upload } from "./api.js";
import { action, count, fill, h, toast } from "./dom.js";
import { go, link } from "./place.js";

const SPACE = "sample";
const FILE = "console/sample.json";

export function welcome({ space, spaces, caller }) {
  const held = spaces.find(({ name }) => name === space)?.memories ?? 0;
  if (held) {
    const about =
      space === SPACE ? "Three friends are restoring a boat. Try the questions below, in order. " : "";
    const text = `${about}Every answer quotes its source. Without one, you get a refusal.`;
    return h("div.welcome", h("h2", `${count(held, "memory", "memories")} to ask about`), h("p.muted", text));
  }
  const load = action(async () => {
    await upload(SPACE, new Blob([JSON.stringify(await get(FILE))]), { name: "sample.json" });
    go({ page: "chat", space: SPACE });
  });
  const next = caller.write
    ? "Tell it something below, then ask about it."
    : "Your key is read-only, so someone with a write key has to fill this space first.";
  return h(
    "div.welcome",
    h("h2", "Nothing is remembered here yet"),
    h("p.muted", `Fieldwalk answers only from what it has been told. ${next}`),
    caller.write &&
      h(
        "div.actions",
        mayRead(caller, SPACE) && h("button.primary", { onclick: load }, "Load the sample"),
        h("a.button", { href: link({ page: "memories", space }) }, "Import your own files"),
      ),
  );
}

export function suggestions(space, say) {
  if (space !== SPACE) return null;
  const list = h("div.suggestions", { role: "group", "aria-label": "Questions to try" });
  const chip = ({ text, shows }) => {
    const pick = ({ currentTarget: button }) => {
      button.classList.add("tried");
      button.nextElementSibling?.scrollIntoView({ block: "nearest", inline: "center" });
      say(text);
    };
    return h("button", { onclick: pick }, h("small", shows), text);
  };
  get(FILE).then(
    ({ questions }) => fill(list, questions.map(chip)),
    (error) => toast(error.message),
  );
  return list;
}
