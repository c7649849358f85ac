// The walk as a tree: each recall branches into its hits, and a lead grows from the hit that suggested it.

import { h } from "./dom.js";
import { plain } from "./markdown.js";

const HITS_SHOWN = 3;

export function walkPicture({ steps, citations, fields, text }) {
  const cited = new Set((citations ?? []).map(({ memory_id }) => memory_id));
  const parents = new Map(steps.map((step, index) => [step, parentOf(step, steps.slice(0, index))]));
  const question = (fields?.committed ?? fields?.probe)?.question ?? text;

  function stepNode(step) {
    const leadsFrom = (hit) => steps.filter((next) => parents.get(next) === hit);
    const fresh = step.hits.filter((hit) => hit.memory_id !== step.from_memory);
    const shown = fresh.filter(
      (hit, rank) => rank < HITS_SHOWN || cited.has(hit.memory_id) || leadsFrom(hit).length,
    );
    const hits = shown.map((hit) => {
      const words = h("span", { title: hit.text }, hit.speaker && `${hit.speaker}: `, plain(hit.text));
      const label = [words, cited.has(hit.memory_id) && h("small", "cited")];
      return node("hit", label, leadsFrom(hit).map(stepNode), cited.has(hit.memory_id));
    });
    return node(
      "step",
      stepLabel(step, question),
      hits.length ? hits : [node("hit", h("em", "nothing found"), [])],
    );
  }

  return h("ul.walk", steps.filter((step) => !parents.get(step)).map(stepNode));
}

/** The first hit for the memory that this step's lead came from. */
function parentOf(step, earlier) {
  return earlier.flatMap(({ hits }) => hits).find(({ memory_id }) => memory_id === step.from_memory);
}

function stepLabel({ reason, why, names, uncovered }, question) {
  if (reason === "question") return h("span", "Recall ", h("q", question));
  if (reason !== "lead") return h("span", why[0].toUpperCase() + why.slice(1));
  // The trace holds stems, which read better as the words that were asked.
  const asked = (question ?? "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const sought = uncovered.map(
    (stem) => asked.find((word) => word.startsWith(stem.replace(/i$/, ""))) ?? stem,
  );
  return h(
    "span",
    "Follow ",
    h("strong", names.slice(0, 3).join(", ")),
    sought.length > 0 && ` for ${sought.join(", ")}`,
  );
}

/** A node lies on the path if it is cited or leads to something that is. */
function node(kind, label, children, cited = false) {
  const item = h(`li.${kind}`, h("div", label), children.length > 0 && h("ul", children));
  item.classList.toggle("cited", cited);
  item.classList.toggle("path", cited || children.some((child) => child.classList.contains("path")));
  return item;
}
