// The bar above a conversation: pick another, start one, or delete this one.

import { get, inSpace } from "./api.js";
import { action, day, h, shorten } from "./dom.js";
import { erase } from "./erasure.js";
import { go } from "./place.js";

export async function sessionBar({ space, session, caller }) {
  const current = session && h("option", { value: session, selected: true }, session);
  const older = h("option", "Older conversations…");
  const picker = h(
    "select",
    { "aria-label": "Conversation" },
    h("option", { value: "" }, "New conversation"),
    current,
  );
  let cursor;

  async function addPage() {
    const page = await get(inSpace(space, "sessions"), { cursor });
    for (const { session: name, title, at } of page.items) {
      const option = name === session ? current : h("option", { value: name });
      option.textContent = `${shorten(title ?? name, 60)} · ${day(at)}`;
      picker.append(option);
    }
    cursor = page.next_cursor;
    cursor ? picker.append(older) : older.remove();
    picker.value = session ?? "";
  }

  const pick = action(async () => {
    if (!older.selected) return go({ page: "chat", space, session: picker.value });
    picker.value = session ?? "";
    await addPage();
    if (navigator.userActivation.isActive) picker.showPicker?.();
  });
  picker.addEventListener("change", pick);
  const remove = action(async () => {
    if (await erase(space, { session }, "this conversation")) go({ page: "chat", space });
  });
  await addPage();
  return [
    picker,
    session && h("button", { onclick: () => go({ page: "chat", space }) }, "New"),
    session && caller.write && h("button", { onclick: remove }, "Delete"),
  ];
}
