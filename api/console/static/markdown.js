// Markdown's blocks as elements. No string is ever parsed as HTML, and a line break stays a line break.

import { h } from "./dom.js";
import { inline } from "./inline.js";

const DEEPEST = 8;
const FENCE = /^( *)(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}#{1,6} +(\S.*)/;
const RULE = /^ {0,3}([-*_=])(?: *\1){2,} *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( *)(?:[-*+]|(\d{1,3})[.)]) {1,4}(?=\S)/;
const UNDER_HEADER = /^(?=.*\|)(?=.*-)[ |:-]+$/;

export const markdown = (text) => h("div.prose", blocks(text.split(/\r\n?|\n/), 0));

/** On one line and without its marks, for a label. */
export const plain = (text) =>
  [...markdown(text).querySelectorAll("p, h4, pre, th, td")].map((block) => block.textContent).join(" ");

/** Each reader takes the block that starts at a line, and gives its element and the line after it. */
function blocks(lines, depth) {
  const elements = [];
  for (let at = 0, element; (at = until(lines, at, (line) => line.trim())) < lines.length;) {
    const read = readerAt(lines, at) ?? (indent(lines[at]) >= 4 ? indented : paragraph);
    [element, at] = (depth < DEEPEST ? read : paragraph)(lines, at, depth + 1);
    elements.push(element);
  }
  return elements;
}

function readerAt(lines, at) {
  const line = lines[at];
  if (FENCE.test(line)) return fenced;
  if (HEADING.test(line)) return () => [h("h4", inline(line.match(HEADING)[1])), at + 1];
  if (line.length < 200 && RULE.test(line)) return () => [h("hr"), at + 1];
  if (QUOTE.test(line)) return quote;
  if (ITEM.test(line)) return list;
  if (line.includes("|") && UNDER_HEADER.test(lines[at + 1] ?? "")) return table;
}

function until(lines, at, stops) {
  while (at < lines.length && !stops(lines[at], at)) at++;
  return at;
}

const indent = (line) => line.match(/^ */)[0].length;
const outdent = (lines, by) => lines.map((line) => line.slice(Math.min(by, indent(line))));
const code = (lines) => h("pre", h("code", lines.join("\n").trimEnd()));

function paragraph(lines, at) {
  const end = until(lines, at + 1, (line, next) => !line.trim() || readerAt(lines, next));
  return [h("p", inline(lines.slice(at, end).join("\n"))), end];
}

function fenced(lines, at) {
  const [, margin, fence] = lines[at].match(FENCE);
  const end = until(lines, at + 1, (line) => line.trim().startsWith(fence) && /^[`~]+$/.test(line.trim()));
  return [code(outdent(lines.slice(at + 1, end), margin.length)), end + 1];
}

function indented(lines, at) {
  const end = until(lines, at, (line) => line.trim() && indent(line) < 4);
  return [code(outdent(lines.slice(at, end), 4)), end];
}

function quote(lines, at, depth) {
  const end = until(lines, at, (line) => !QUOTE.test(line));
  const inner = lines.slice(at, end).map((line) => line.replace(QUOTE, ""));
  return [h("blockquote", blocks(inner, depth)), end];
}

function list(lines, at, depth) {
  const [, , first] = lines[at].match(ITEM);
  const items = [];
  for (let item, last; (item = lines[at]?.match(ITEM)) && !item[2] === !first; last = item[2]) {
    const [marker, margin, number] = item;
    const end = until(lines, at + 1, (line) => line.trim() && indent(line) <= margin.length);
    const inner = [lines[at].slice(marker.length), ...outdent(lines.slice(at + 1, end), marker.length)];
    // A step keeps the number that its author gave it, unless they numbered every step alike.
    items.push(h("li", { value: number !== last && number }, blocks(inner, depth)));
    at = end;
  }
  return [h(first ? "ol" : "ul", items), at];
}

function table(lines, at) {
  const end = until(lines, at + 2, (line) => !line.includes("|"));
  const row = (tag) => (line) => {
    const cells = line.trim().replace(/^\||(?<!\\)\|$/g, "");
    return h(
      "tr",
      cells.split(/(?<!\\)\|/).map((cell) => h(tag, inline(cell.trim()))),
    );
  };
  const parts = [h("thead", row("th")(lines[at])), h("tbody", lines.slice(at + 2, end).map(row("td")))];
  return [h("table", parts), end];
}
