// The imported documents of a space, each of which can be deleted whole.

import { get, inSpace } from "./api.js";
import { action, count, date, h, loader, toast } from "./dom.js";
import { erase } from "./erasure.js";
import { webLink } from "./inline.js";

const OPEN_UP_TO = 5;

export function documentList({ space, caller }, erased) {
  const element = h("div.documents");
  const load = loader(element);

  function row({ id, name, title, url, at, passages }) {
    const remove = action(async () => {
      if (!(await erase(space, { document_id: id }, "this document", name))) return;
      toast("Deleted.");
      erased();
    });
    const facts = [title && h("span", title), date(at, true), h("span", count(passages, "passage"))];
    return h(
      "li.row",
      h("div.byline", h("strong", url ? webLink(url, name) : name), facts),
      caller.write && h("button.link", { onclick: remove, "aria-label": `Delete ${name}` }, "Delete"),
    );
  }

  const refresh = () =>
    load(async () => {
      const documents = await byName(space);
      const open = element.querySelector("details")?.open ?? documents.length <= OPEN_UP_TO;
      const list = h("ul", { "aria-label": "Documents" }, documents.map(row));
      return (
        documents.length > 0 &&
        h("details", { open }, h("summary", count(documents.length, "document")), list)
      );
    });
  return { element, refresh };
}

/** The server pages them by id, so they are all needed for any other order. */
async function byName(space) {
  const documents = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await get(inSpace(space, "documents"), { cursor });
    documents.push(...page.items);
    cursor = page.next_cursor;
  }
  return documents.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
}
