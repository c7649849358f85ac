// The message box and its options. Nothing typed is lost: the draft is kept, and a failed message comes back.

import { fill, h, problem, shorten } from "./dom.js";
import { inBrowser, inTab } from "./kept.js";
import { outbox } from "./outbox.js";

/** `send(text, post)` shows a turn, whose reply it gets from `post(session)`. */
export function composer(context, send) {
  const [draft, box] = [`draft.${context.space}`, outbox(context.space)];
  const keepDraft = () => inTab.set(draft, text.value);
  const text = h(
    "textarea",
    { rows: 1, "aria-label": "Message", "data-start": true, oninput: keepDraft },
    inTab.get(draft),
  );
  const options = optionsFor(context, text);
  const [failure, unsent] = [h("div"), h("ul.unsent", { "aria-label": "Not sent" })];
  let queue = Promise.resolve();
  let returned;

  // Messages wait for one another, because the first reply names the session that the next ones continue.
  function say(words) {
    const letter = box.add({ text: words, ...options.chosen() });
    fill(failure);
    listUnsent();
    queue = queue
      .then(() => send(words, (session) => box.post(letter, session)))
      .catch((error) => {
        fill(failure, problem(error));
        bringBack();
      });
  }

  function bringBack() {
    text.value ||= box.failed()[0]?.request.text ?? "";
    returned = box.failed().find(({ request }) => request.text === text.value);
    listUnsent();
  }

  /** Those that could not go back into the box, because it holds other words. */
  function listUnsent() {
    const row = (letter) =>
      h(
        "li.row",
        h("span.muted", `Not sent: “${shorten(letter.request.text, 80)}”`),
        h("button.link", { type: "button", onclick: () => say(letter.request.text) }, "Send again"),
        h("button.link", { type: "button", onclick: () => listUnsent(box.drop(letter)) }, "Discard"),
      );
    const waiting = box.failed().filter(({ key }) => key !== returned?.key);
    fill(unsent, waiting.map(row));
  }

  function submit(event) {
    event.preventDefault();
    const words = text.value.trim();
    if (returned && returned.request.text !== words) box.drop(returned);
    returned = null;
    if (words) say(words);
    text.value = "";
    keepDraft();
  }

  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
  });
  bringBack();
  const row = h("div.row", text, h("button.primary", "Send"));
  return { say, element: h("form.composer", { onsubmit: submit }, failure, unsent, row, options.element) };
}

function optionsFor({ space, spaces, caller }, text) {
  const speaker = h("input", {
    placeholder: "optional",
    size: 9,
    value: inTab.get("speaker"),
    oninput: () => inTab.set("speaker", speaker.value),
  });
  const others = spaces
    .filter(({ name }) => name !== space)
    .map(({ name }) => h("option", { value: name, selected: name === inTab.get(`also.${space}`) }, name));
  const shared = h(
    "select",
    { onchange: () => inTab.set(`also.${space}`, shared.value) },
    h("option", { value: "" }, "nothing"),
    others,
  );
  const remember = h("input", {
    type: "checkbox",
    checked: caller.write && inBrowser.get("remember") !== false,
  });
  const hint = () => {
    text.placeholder = remember.checked ? "Tell me something, or ask" : "Ask a question";
  };
  remember.addEventListener("change", () => hint(inBrowser.set("remember", remember.checked)));
  hint();
  const element = h(
    "div.options",
    h("label", "Speaker", speaker),
    others.length > 0 && h("label", "Also read", shared),
    caller.write
      ? h("label", remember, "Remember")
      : h("span", "This key is read-only: nothing is remembered."),
  );
  const chosen = () => ({
    speaker: speaker.value.trim() || null,
    remember: remember.checked,
    also_read: shared.value ? [shared.value] : [],
  });
  return { element, chosen };
}
