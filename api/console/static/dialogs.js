// Modal questions. The browser's own dialog traps focus, closes on Escape and gives focus back.

import { fill, h, problem } from "./dom.js";

/**
 * Resolves to the input's value or, with no `input`, to the `verb` or `other` chosen. Null if cancelled.
 * `details` is a promise of what the user must see before they can agree.
 */
export function ask({ title, text, details, input, verb, other, danger = false }) {
  const field = input && h("input", { required: true, autocomplete: "off" });
  const cancel = h("button", { type: "button", autofocus: !field, onclick: () => dialog.close() }, "Cancel");
  const agree = h(danger ? "button.danger" : "button.primary", { value: verb, disabled: !!details }, verb);
  const shown = details && h("div.details", { "aria-live": "polite" }, h("p.muted", "Checking…"));
  details?.then(
    (content) => {
      fill(shown, content);
      agree.disabled = false;
    },
    (error) => fill(shown, problem(error)),
  );
  const dialog = h(
    "dialog",
    { "aria-label": title },
    h(
      "form",
      { method: "dialog" },
      h("h2", title),
      text && h("p.muted", text),
      shown,
      field && h("label.stacked", input.label, field),
      h("div.actions", cancel, other && h("button", { value: other }, other), agree),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue ? (field?.value.trim() ?? dialog.returnValue) : null);
    });
  });
}
