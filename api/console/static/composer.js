// The message box and its options. A message that fails to send comes back into the box.

import { fill, h, problem } from "./dom.js";

export function composer({ space, spaces, caller }, send) {
  const hint = caller.write ? "Tell me something, or ask" : "Ask a question";
  const text = h("textarea", { rows: 1, placeholder: hint, "aria-label": "Message", "data-start": true });
  const speaker = h("input", {
    placeholder: "optional",
    size: 9,
    value: sessionStorage.getItem("fieldwalk.speaker"),
  });
  const remember = h("input", { type: "checkbox", checked: caller.write, disabled: !caller.write });
  const others = spaces
    .filter(({ name }) => name !== space)
    .map(({ name }) => h("option", { value: name }, name));
  const shared = h("select", h("option", { value: "" }, "nothing"), others);
  const failure = h("div");
  let queue = Promise.resolve();

  // Messages wait for one another, because the first reply names the session that the next ones continue.
  function say(words) {
    sessionStorage.setItem("fieldwalk.speaker", speaker.value);
    const request = {
      text: words,
      speaker: speaker.value.trim() || null,
      remember: remember.checked,
      also_read: shared.value ? [shared.value] : [],
    };
    fill(failure);
    queue = queue
      .then(() => send(request))
      .catch((error) => {
        fill(failure, problem(error));
        text.value = [words, text.value].filter(Boolean).join("\n");
      });
  }

  function submit(event) {
    event.preventDefault();
    if (text.value.trim()) say(text.value.trim());
    text.value = "";
  }

  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
  });
  const options = [
    h("label", "Speaker", speaker),
    others.length > 0 && h("label", "Also read", shared),
    h("label", remember, "Remember"),
  ];
  const row = h("div.row", text, h("button.primary", "Send"));
  return { say, element: h("form.composer", { onsubmit: submit }, failure, row, h("div.options", options)) };
}
