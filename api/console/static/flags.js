// The behaviour flags: see what a flip would have done to recorded turns, then make it.

import { call, get } from "./api.js";
import { action, badge, count, fill, h, loader, toast } from "./dom.js";
import { link } from "./place.js";

const PATH = "v1/admin/flags";
const EXCUSES = {
  erasure: "a memory was erased since",
  engine: "it ran under another version",
  model: "it ran with other models",
};
const state = (value) => (value ? "on" : "off");

export function flagsPage({ space }) {
  const list = h("div.flags");
  loader(list)(async () =>
    Object.entries((await get(PATH)).flags).map(([name, flag]) => flagCard(space, name, flag)),
  );
  const about =
    "A flip holds for every space from the next turn on, and survives a restart. A preview changes nothing.";
  return h("div.page", h("h2", "Flags"), h("p.muted", about), list);
}

function flagCard(space, name, flag) {
  const preview = h("div", { "aria-live": "polite" });
  const set = (value) =>
    action(async () => {
      const { flags } = await call("PATCH", PATH, { [name]: value });
      const next = flagCard(space, name, flags[name]);
      card.replaceWith(next);
      next.querySelector("[role=switch]").focus();
      toast(`${name} is now ${state(flags[name].value)}.`);
    });
  const replay = action(async () => {
    const report = await call("POST", "v1/admin/replay", { space, set: { [name]: !flag.value } });
    fill(preview, reportView(report, space));
  });
  const toggle = {
    role: "switch",
    "aria-label": name,
    "aria-checked": String(flag.value),
    disabled: flag.pinned,
  };
  const card = h(
    "article.card",
    h("div.row", h("h3", h("code", name)), h("button.switch", { ...toggle, onclick: set(!flag.value) })),
    h("p", flag.description),
    h(
      "div.row",
      h("span.muted", flag.pinned ? `Pinned ${state(flag.value)} by --set` : `From: ${flag.source}`),
      flag.source.includes("flip") && h("button.link", { onclick: set(null) }, "Drop the flip"),
      h("button", { onclick: replay }, `Preview turning it ${state(!flag.value)}`),
    ),
    preview,
  );
  return card;
}

function reportView(report, space) {
  if (!report.turns)
    return h("p.muted.report", `“${space}” has no turns to replay yet. Ask it something first.`);
  const figure = (label, value) => h("div", h("dt", label), h("dd", String(value)));
  const shift = ({ before, after }) => `${Math.round(before)} → ${Math.round(after)}`;
  const violations = report.null_lift_violations;
  return h(
    "div.report",
    h(
      "p",
      h("strong", `${report.changed} of ${count(report.turns, "turn")}`),
      ` in “${space}” would have changed.`,
    ),
    h(
      "dl.figures",
      figure("newly answered", report.newly_answered),
      figure("newly refused", report.newly_refused),
      figure("reworded", report.reworded),
      report.other_evidence > 0 && figure("other evidence", report.other_evidence),
      figure("recall calls", shift(report.recall_calls)),
      figure("median ms", shift(report.latency_ms)),
    ),
    report.unverifiable > 0 && h("p.muted", `${count(report.unverifiable, "turn")} cannot be verified.`),
    violations > 0 && h("p.problem", `${count(violations, "null-lift violation")}: do not flip this flag.`),
    report.differences.map(difference),
  );
}

function difference({ space, session, turn_id, text, excuse, before, after }) {
  const side = (label, reply) =>
    reply && h("div", h("div.byline", label, badge(reply.outcome)), h("p.text", reply.surface));
  return h(
    "div.difference",
    h("a", { href: link({ page: "chat", space, session, turn: turn_id }) }, text ?? "An erased turn"),
    excuse && h("p.muted", `Cannot be verified: ${EXCUSES[excuse]}.`),
    h("div.sides", side("Was", before), side("Would be", after)),
  );
}
