// A reply's text. An extractive one is a short answer above its quotes; any other is Markdown throughout.

import { h } from "./dom.js";
import { webLink } from "./inline.js";
import { markdown } from "./markdown.js";

export function replyView({ surface, answer, citations }) {
  const answers = answer?.split("; ") ?? [];
  const parts = [];
  let rest = `\n${surface}`;
  for (let found; (found = firstQuote(rest, citations));) {
    const { at, end, citation } = found;
    const [caption] = rest.slice(end).split("\n", 1);
    parts.push(lead(rest.slice(0, at), answers), quoteView(citation, caption.trim()));
    rest = rest.slice(end + caption.length);
  }
  return [...parts, rest.trim() && markdown(rest), links(citations, surface)];
}

/** The first cited quote that starts a line. */
function firstQuote(text, citations) {
  const places = citations.map((citation) => {
    const quoted = `\n“${citation.quote}”`;
    const at = text.indexOf(quoted);
    return { at, end: at + quoted.length, citation };
  });
  return places.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at)[0];
}

/** A short answer may be an exact value, so it is never read as Markdown. */
function lead(text, answers) {
  const lines = text.trim().split("\n");
  const at = lines.findLastIndex((line) => answers.some((answer) => line.startsWith(answer)));
  const prose = (some) => some.join("").trim() && markdown(some.join("\n"));
  return at < 0
    ? prose(lines)
    : [prose(lines.slice(0, at)), h("p.answer", lines[at]), prose(lines.slice(at + 1))];
}

/** The caption ends with the source's address if it has one, and then becomes the link to it. */
function quoteView({ quote, url }, caption) {
  const source = caption.replace(/^\((.*)\)$/, "$1");
  const exact = source.startsWith("fact ");
  return h(
    "figure.quotes",
    h("blockquote", exact ? h("p.text", quote) : markdown(quote)),
    h("figcaption", url && source ? webLink(url, source.replace(`, ${url}`, "")) : source),
  );
}

/** The cited documents that can be opened, unless the reply itself gives their address. */
function links(citations, surface) {
  const linked = citations.filter(({ url }) => url && !surface.includes(url));
  const titles = new Map(linked.map(({ url, title, section }) => [url, [title, section].filter(Boolean)]));
  const items = [...titles].map(([url, title]) => webLink(url, title.join(": ") || url));
  return items.length > 0 && h("p.sources", items);
}
