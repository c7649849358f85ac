// What the reader made of each question: its operation, the spans that it marked, and the working.

import { h } from "./dom.js";

const OPERATIONS = {
  span: "take the words that answer",
  list: "list the items",
  count: "count the items",
  sum: "add the numbers",
  diff: "subtract one number from the other",
  when: "work out the date",
  since: "work out the time since",
  between: "work out the time between",
  first: "pick the earliest",
  last: "pick the latest",
  order: "put the events in order",
  quote: "quote what bears on the question",
  yes: "what was said confirms it",
  no: "what was said denies it",
  advice: "gather what bears on the request",
  none: "the memories do not say",
};

export function readingView({ question, operation, confidence, answer, working, spans }) {
  const row = (label, value) => value && [h("dt", label), h("dd", value)];
  return h(
    "dl.reading",
    row("Question", question),
    row("Operation", [h("code", operation), " ", h("span.muted", OPERATIONS[operation])]),
    row("Spans", spans.length > 0 && spans.map(({ text }) => [h("q", text), " "])),
    row("Working", working),
    row("Answer", answer ? h("strong", answer) : spans.length > 0 && h("span.muted", "none that is sure")),
    row("Confidence", spans.length > 0 && confidence.toFixed(2)),
  );
}
