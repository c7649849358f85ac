// Choosing or dropping files, with a line of progress and a result for each.

import { get, inSpace, rehearseUpload, upload } from "./api.js";
import { ask } from "./dialogs.js";
import { count, fill, h, problem, shorten } from "./dom.js";

const FORMATS = "Word, PowerPoint, Excel, PDF, HTML, Markdown, text, CSV, mail, chat exports, zips";

export function uploader(space, changed) {
  const results = h("ul.results", { "aria-live": "polite" });
  // With no `accept`: the server knows a file by its content too, and a mailbox often has no suffix.
  const input = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => take([...input.files]),
  });
  const published = h("input", { type: "url", placeholder: "https://… (optional, for links on sources)" });

  async function take(files) {
    input.value = "";
    for (const file of files) {
      const [label, bar] = [
        h("strong", file.name),
        h("progress", { "aria-label": `Importing ${file.name}` }),
      ];
      const line = h("li", label, bar);
      results.append(line);
      try {
        const fields = await agreed(space, file, { name: file.name, base_url: published.value.trim() });
        const progress = (done, total) => Object.assign(bar, { max: total, value: done });
        const reply = fields && (await upload(space, file, fields, progress));
        fill(
          line,
          h("strong", fields?.name ?? file.name),
          h("span.muted", reply ? summary(reply) : "not imported"),
        );
        if (reply) changed();
      } catch (error) {
        fill(line, !error.message.includes(file.name) && label, problem(error));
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
    h("span.muted", `or drop them here: ${FORMATS}`),
    h("label", "Published at", published),
    input,
  );
  return h("div", zone, results);
}

/** The fields to import with, once the user has agreed to whatever the file would replace. Null if not. */
async function agreed(space, file, fields) {
  if (!(await get(inSpace(space, "documents"), { limit: 1 })).items.length) return fields;
  const plan = await rehearseUpload(space, file, fields);
  if (!plan.removed) return fields;
  const names = plan.files.filter(({ removed }) => removed).map(({ name }) => name);
  const within = plan.files.length > 1 ? ` in ${shorten(names.join(", "), 200)}` : "";
  const choice = await ask({
    title: `Replace “${file.name}”?`,
    text:
      "This space holds a different file of that name. Replacing it takes " +
      `${count(plan.removed, "passage")}${within} out of use, and adds ${plan.added}.`,
    other: "Keep both",
    verb: "Replace",
    danger: true,
  });
  if (choice !== "Keep both") return choice && fields;
  for (let number = 2; ; number++) {
    const copy = { ...fields, name: file.name.replace(/(\.rst\.txt|\.[^.]+)?$/, ` (${number})$1`) };
    if (fields.base_url) copy.path = file.name;
    if (!(await rehearseUpload(space, file, copy)).removed) return copy;
  }
}

function summary({ added, unchanged, removed, files }) {
  const notes = files.flatMap(({ name, notes }) =>
    notes.map((note) => (files.length > 1 ? `${name} ${note}` : note)),
  );
  const counts = [`${added} added`, unchanged && `${unchanged} unchanged`, removed && `${removed} removed`];
  return [...counts.filter(Boolean), ...notes].join(", ");
}
