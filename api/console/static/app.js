// The frame: who is calling, which space is open, and which page is drawn.

import { get, hasKey, mayRead, setKey } from "./api.js";
import { chatPage } from "./chat.js";
import { ask } from "./dialogs.js";
import { badge, fill, h, problem } from "./dom.js";
import { flagsPage } from "./flags.js";
import { dropKept } from "./kept.js";
import { memoriesPage } from "./memories.js";
import { amend, go, link, place } from "./place.js";

const PAGES = {
  chat: { title: "Chat", draw: chatPage },
  memories: { title: "Memories", draw: memoriesPage },
  flags: { title: "Flags", draw: flagsPage, admin: true },
};
const [nav, tools, account, main] = ["nav", "#tools", "#account", "main"].map((selector) =>
  document.querySelector(selector),
);
let drawing = 0;

async function draw() {
  const mine = ++drawing;
  try {
    const [caller, { items: spaces }] = await Promise.all([get("v1/whoami"), get("v1/spaces")]);
    if (mine === drawing) drawPage(caller, spaces);
  } catch (error) {
    if (error.status !== 401)
      fill(main, h("div.page", problem(error), h("button", { onclick: draw }, "Try again")));
  }
}

function drawPage(caller, spaces) {
  const pages = Object.keys(PAGES).filter((name) => caller.admin || !PAGES[name].admin);
  const page = Object.hasOwn(PAGES, place().page) ? place().page : "chat";
  const space = place().space || spaces[0]?.name || caller.spaces[0].replace(/\*$/, "default");
  const focused = document.activeElement.id;
  amend({ page, space });
  document.title = `${PAGES[page].title} · ${space} · Fieldwalk`;
  const tab = (name) =>
    h(
      "a",
      { id: `to-${name}`, href: link({ page: name, space }), "aria-current": name === page && "page" },
      PAGES[name].title,
    );
  fill(nav, pages.map(tab));
  const key = caller.keys_required && [!caller.write && badge("Read-only key", "key"), signOutButton()];
  fill(tools, spacePicker(page, space, spaces, caller), themeButton());
  fill(account, key);
  fill(main, barred(page, space, caller) ?? PAGES[page].draw({ ...place(), caller, spaces }));
  (document.getElementById(focused) ?? main.querySelector("[data-start]"))?.focus();
}

/** In place of a page that the key may not use. */
function barred(page, space, caller) {
  const notice = (title, text) => h("div.page.notice", h("h2", title), h("p.muted", text));
  if (PAGES[page].admin && !caller.admin)
    return notice(`${PAGES[page].title} needs an admin key`, "Sign out, and sign in with one.");
  if (!mayRead(caller, space))
    return notice(`This key has no access to “${space}”`, `It is for: ${caller.spaces.join(", ")}.`);
}

function spacePicker(page, space, spaces, caller) {
  const named = caller.spaces.filter((own) => !own.endsWith("*"));
  const names = [...new Set([...spaces.map(({ name }) => name), ...named, space])];
  const mayAdd = caller.write && named.length < caller.spaces.length;
  const options = names.map((name) => h("option", { value: name, selected: name === space }, name));
  const open = async () => {
    const name = await ask({
      title: "Open a space",
      text: "A space is one isolated memory. A new one starts with the first thing you store in it.",
      input: { label: "Name" },
      verb: "Open",
    });
    if (name) go({ page, space: name });
  };
  return [
    h(
      "select",
      { id: "space", "aria-label": "Space", onchange: (event) => go({ page, space: event.target.value }) },
      options,
    ),
    mayAdd && h("button.icon", { "aria-label": "New space", title: "New space", onclick: open }, "+"),
  ];
}

function themeButton() {
  const toggle = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (localStorage.getItem("fieldwalk.theme") || system) === "dark" ? "light" : "dark";
    localStorage.setItem("fieldwalk.theme", next === system ? "" : next);
    applyTheme();
  };
  return h("button.icon", { "aria-label": "Light or dark", title: "Light or dark", onclick: toggle }, "◐");
}

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem("fieldwalk.theme") ?? "";
}

function signOutButton() {
  const forget = () => {
    setKey(null);
    dropKept();
    go({ page: "chat" });
  };
  return h("button", { onclick: forget }, "Sign out");
}

function askForKey({ detail: error }) {
  if (main.querySelector(".sign-in:not([aria-busy])")) return;
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "\\s*[!-~]+\\s*",
  });
  const submit = (event) => {
    event.preventDefault();
    event.target.setAttribute("aria-busy", "true");
    setKey(input.value.trim());
    draw();
  };
  const help = h(
    "p.muted",
    "Make one with ",
    h("code", "fieldwalk keys create"),
    ". It is kept until this tab closes.",
  );
  const form = [h("h2", "This server needs an API key"), help, h("label.stacked", "API key", input)];
  fill(
    main,
    h(
      "form.page.sign-in",
      { onsubmit: submit },
      form,
      hasKey() && problem(error),
      h("button.primary", "Sign in"),
    ),
  );
  [nav, tools, account].forEach((element) => fill(element));
  input.focus();
}

addEventListener("hashchange", draw);
addEventListener("unauthorized", askForKey);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, dialog"))
    return;
  event.preventDefault();
  main.querySelector("[data-start]")?.focus();
});
applyTheme();
draw();
