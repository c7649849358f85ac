// The Markdown within a paragraph. HTML stays text, a picture is only linked, and a link is only to the web.

import { h } from "./dom.js";

// Every repeat is bounded, so that a long run of unclosed marks cannot stall the page.
const RULES = [
  [/\\([*_`[\]|#<>~])/uy, ([, sign]) => sign],
  [/(?<!`)(`{1,3})(?!`)([^]{1,1000}?)(?<!`)\1(?!`)/uy, ([, , code]) => h("code", code)],
  [
    /!?\[((?:[^[\]]|\[[^[\]]{0,300}\]){0,300})\]\(<?((?:[^\s()<>]|\([^\s()]{0,300}\)){1,1000})>?(?: "[^"]{0,300}")?\)/uy,
    ([, label, url]) => webLink(url, label ? inline(label) : url),
  ],
  [/<(https?:\/\/[^\s<>]{1,2000})>/uy, ([, url]) => webLink(url, url)],
  [/https?:\/\/(?:[^\s()<>“”"]|\([^\s()]{0,300}\)){1,2000}(?<![.,;:!?*_`'])/uy, ([url]) => webLink(url, url)],
  [/\*\*(?![\s\d])([^]{1,500}?)(?<=\S)\*\*(?!\*)/uy, ([, words]) => h("strong", inline(words))],
  [/(?<![\p{L}\p{N}])\*\*(\d[^]{0,500}?)(?<=\S)\*\*/uy, ([, words]) => h("strong", inline(words))],
  [/~~(?=\S)([^]{1,500}?)(?<=\S)~~/uy, ([, words]) => h("del", inline(words))],
  // Not within a word, so that 2*3*4, snake_case and __init__ stay as they were typed.
  [
    /(?<![\p{L}\p{N}*_])([*_])(?![\s*_.])([^]{1,500}?)(?<![\s*_])\1(?![\p{L}\p{N}*_])/uy,
    ([, , words]) => h("em", inline(words)),
  ],
];

export function inline(text) {
  const starts = /[\\`![<*_~]|https?:/g;
  const parts = [];
  let done = 0;
  for (let start; (start = starts.exec(text));) {
    for (const [pattern, build] of RULES) {
      pattern.lastIndex = start.index;
      const found = pattern.exec(text);
      if (!found) continue;
      parts.push(text.slice(done, start.index), build(found));
      done = starts.lastIndex = start.index + found[0].length;
      break;
    }
  }
  return [...parts, text.slice(done)];
}

/** Any other address, such as a script or a path within a document's own site, is shown and not followed. */
export function webLink(url, label) {
  if (!/^(https?:\/\/|mailto:)/i.test(url)) return h("span", { title: url }, label);
  return h("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, label);
}
