// Modal questions. The browser's own dialog traps focus, closes on Escape and gives focus back.

import { h } from "./dom.js";

/** Resolves to the input's value (or true if there is no `input`), or to null if cancelled. */
export function ask({ title, text, input, verb, danger = false }) {
  const field = input && h("input", { required: true, autocomplete: "off", ...input.attributes });
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = h(
    "dialog",
    { "aria-label": title },
    h(
      "form",
      { method: "dialog" },
      h("h2", title),
      h("p.muted", text),
      field && h("label.stacked", input.label, field),
      h("div.actions", cancel, h(danger ? "button.danger" : "button.primary", { value: "yes" }, verb)),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue ? (field?.value.trim() ?? true) : null);
    });
  });
}

export const confirmErasure = (what, text) =>
  ask({ title: `Delete ${what}?`, text: `${text} This cannot be undone.`, verb: "Delete", danger: true });
