// One turn, explained from its trace: the verdict, the reading, the sources, the walk and each stage's time.

import { get, inSpace } from "./api.js";
import { badge, count, h } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { byline } from "./memory.js";
import { readingView } from "./reading.js";
import { walkPicture } from "./walk.js";

const REASONS = {
  empty: "there is nothing to recall",
  unknown_name: "no memory has that name",
  wrong_person: "what was found is about someone else",
  unclear_reference: "it is not clear who or what is meant",
  no_grounds: "nothing found is about what was asked",
  wrong_kind: "what was found does not hold that kind of answer",
  no_support: "what was found does not support an answer",
};

export async function inspect(space, turnId) {
  const trace = await get(inSpace(space, "turns", turnId));
  const sources = await Promise.all(sourcesOf(trace).map((citations) => sourceCard(space, citations, trace)));
  const section = (title, ...content) => h("section", h("h3", title), content);
  return [
    section("Verdict", verdict(trace)),
    trace.reading?.length > 0 && section("Reading", trace.reading.map(readingView)),
    sources.length > 0 && section("Sources", sources),
    trace.steps?.length > 0 && section(`Walk · ${count(trace.recall_calls, "recall")}`, walkPicture(trace)),
    section("Time", timings(trace.timings_ms ?? {})),
    h("section", h("details", h("summary", "The whole trace"), h("pre", JSON.stringify(trace, null, 2)))),
  ];
}

function verdict(trace) {
  const { outcome, gate, reserved_position: reserved } = trace;
  const score = outcome !== "noted" && `Support ${gate.score.toFixed(2)}`;
  return [
    h("p.verdict", badge(outcome), h("span", explanation(trace)), score && h("span.muted.score", score)),
    reserved?.source === "knowledge_store" && h("p.muted", "Kept exact: ", h("code", reserved.text)),
    trace.erased && h("p.muted", "A deletion took words out of this turn."),
    trace.withheld && h("p.muted", "What came from a space that your key may not read is left out."),
  ];
}

function explanation({ outcome, gate, memory_id, citations }) {
  if (outcome === "noted" && citations.length) return "It took back what it cites, which is no longer used.";
  const reason = REASONS[gate.reason] ?? gate.reason;
  if (outcome === "noted")
    return memory_id ? "It asked nothing, and was stored." : "It asked nothing, and was not kept.";
  if (gate.fired) return `The gate fired: ${reason}.`;
  return outcome === "answered" ? "The gate found grounds." : `The gate passed, but ${reason}.`;
}

/** The citations, grouped by memory. */
function sourcesOf({ citations }) {
  const ids = new Set((citations ?? []).map(({ memory_id }) => memory_id));
  return [...ids].map((id) => citations.filter(({ memory_id }) => memory_id === id));
}

async function sourceCard(space, citations, trace) {
  const [{ memory_id: id, space: home, quote }] = citations;
  // The memory may have been deleted since, or lie in a space that this key cannot read.
  const memory = await get(inSpace(home, "memories", id)).catch((error) => {
    if (error.status === 403 || error.status === 404) return { ...citations[0], text: quote };
    throw error;
  });
  const replaced = new Set(
    (trace.superseded ?? []).filter((old) => old.by_memory_id === id).map((old) => old.quote),
  );
  return h(
    "article.card",
    h("div.row", byline(memory), home !== space && badge(home, "space")),
    excerpt(
      memory,
      citations.map((citation) => citation.quote),
    ),
    [...replaced].map((old) => h("p.muted.text", "Replaces: ", h("del", old))),
  );
}

function timings(stages) {
  const longest = Math.max(...Object.values(stages), 0.001);
  const row = ([stage, ms]) => [
    h("dt", stage),
    h("dd", h("div.length", { style: { width: `${(100 * ms) / longest}%` } })),
    h("dd", `${ms.toFixed(1)} ms`),
  ];
  return h("dl.timings", Object.entries(stages).map(row));
}
