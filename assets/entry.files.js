/* Files for the entry dialog: chosen, dropped and saved. Their names never leave the page. */
const entryFiles = {
  chooser: Object.assign(document.createElement("input"), { type: "file", hidden: true, id: "entry-chooser" }),

  openFile(file) {
    if (!file) return;
    entry.start(controls.target?.child);
    entry.inTurn(async (open) => {
      const { limit, tooLarge } = entry.part("body").dataset;
      const bytes = file.size > limit ? null : await file.arrayBuffer().catch(() => null);
      if (!bytes) return entryFiles.refuseFile(file.name, file.size > limit ? tooLarge : "It cannot be read. Is it a folder?");
      open.file = { name: file.name, bytes, asked: { options: {} } };
      entry.report("Reading…", file.name, true);
      await entryFiles.readFile(open);
    });
  },

  async readFile(open) {
    const { name, asked, bytes } = open.file;
    const { problem } = await entry.rewrite("file", asked, bytes);
    if (problem) return entryFiles.refuseFile(name, problem);
    (entry.part("findings").querySelector("button, select") ?? entry.part("report")).focus();
  },

  refuseFile(name, problem) {
    if (entry.open.form) entry.actions.back();
    entry.complain(`${name} was not opened, and nothing was changed. ${problem}`);
  },

  async upload(asked, body) {
    // A header holds only Latin-1, and a cohort's name may not.
    const json = JSON.stringify(asked).replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt().toString(16).padStart(4, "0")}`);
    const headers = { "Content-Type": "application/octet-stream", "X-Entry": json };
    const response = await fetch(`${page.prefix}_entry/file`, { method: "POST", headers, body });
    if (response.ok) return response.json();
    return { problem: response.status === 413 ? "The file is too large for this server." : `The server answered ${response.status}.` };
  },

  async save() {
    if (!controls.target?.child) return page.write("target-summary", "There is no child to save.");
    const { text, problem } = await page.post("_entry/save", { child: controls.target.child });
    if (problem) return page.write("target-summary", problem);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "people-like-me-child.json" }).click();
    URL.revokeObjectURL(href);
  },

  dragged(event) {
    if (!event.dataTransfer?.types.includes("Files") || !(entry.open || page.view() === "explore")) return;
    event.preventDefault();
    const over = event.type === "dragover";
    document.documentElement.classList.toggle("entry-dropping", over);
    if (event.type !== "drop") return;
    const { files } = event.dataTransfer;
    if (files.length < 2) return entryFiles.openFile(files[0]);
    entry.start(controls.target?.child);
    entry.inTurn(() => entry.complain("Drop one file at a time."));
  },
};

document.body.append(entryFiles.chooser);
entryFiles.chooser.addEventListener("change", () => {
  entryFiles.openFile(entryFiles.chooser.files[0]);
  entryFiles.chooser.value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, entryFiles.dragged);
