// Choosing or dropping files, with a line of progress and a result for each.

import { upload } from "./api.js";
import { fill, h, problem } from "./dom.js";

export function uploader(space, changed) {
  const results = h("ul.results", { "aria-live": "polite" });
  const input = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => take([...input.files]),
  });

  async function take(files) {
    input.value = "";
    for (const file of files) {
      const bar = h("progress", { "aria-label": `Importing ${file.name}` });
      const line = h("li", h("strong", file.name), bar);
      results.append(line);
      try {
        const reply = await upload(space, file, file.name, (done, total) =>
          Object.assign(bar, { max: total, value: done }),
        );
        bar.replaceWith(h("span.muted", summary(reply)));
        changed();
      } catch (error) {
        fill(line, problem(error));
      }
    }
  }

  const hover = (over) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", over);
    if (event.type === "drop") take([...event.dataTransfer.files]);
  };
  const zone = h(
    "div.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) },
    h("button.primary", { onclick: () => input.click() }, "Import files"),
    h("span.muted", "or drop them here: text, Markdown, PDF, CSV, chat exports, zips"),
    input,
  );
  return h("div", zone, results);
}

function summary({ added, unchanged, removed, files }) {
  const notes = files.flatMap(({ name, notes }) =>
    notes.map((note) => (files.length > 1 ? `${name} ${note}` : note)),
  );
  const counts = [`${added} added`, unchanged && `${unchanged} unchanged`, removed && `${removed} removed`];
  return [...counts.filter(Boolean), ...notes].join(", ");
}
