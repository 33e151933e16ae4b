// The list of files, each with its progress, its warnings and its download.

import { $, download, element } from "./dom.js";
import { count, explain, nameOf, reasonOf, warningParts } from "./phrases.js";
import { savedJobs, Transfer } from "./transfers.js";

export class Files {
  rows = new Set();

  constructor({ client, server, languages, options }) {
    Object.assign(this, { client, server, languages, options });
    $("upload").addEventListener("click", () => $("file").click());
    $("file").addEventListener("change", () => {
      this.add([...$("file").files]);
      $("file").value = "";
    });
    acceptDrops((files) => this.add(files));
    this.ready = new Promise((resolve) =>
      options.addEventListener("ready", resolve, { once: true }),
    );
    server.addEventListener("change", () => {
      $("file").accept = server.settings.extensions.join();
      $("files-note").textContent = server.settings.store
        ? ""
        : "Download them before you leave this page.";
    });
    options.addEventListener("change", () => {
      for (const row of this.rows) if (row.needsKey) row.run();
    });
    for (const job of savedJobs()) this.insert({ name: job.name, job });
  }

  add(files) {
    for (const file of files) this.insert({ name: file.name, file });
    $("file-list").firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  insert(item) {
    const row = new Row(this, item);
    this.rows.add(row);
    $("file-list").prepend(row.view);
    $("files").hidden = false;
    row.run();
  }

  remove(row) {
    this.rows.delete(row);
    row.view.remove();
    $("files").hidden = !this.rows.size;
  }

  /** What is chosen now, which a file keeps whatever is chosen later. */
  async fields() {
    await this.ready;
    const { source, target } = this.languages;
    return { source, target, ...this.options.fields };
  }
}

class Row {
  view = $("file-row").content.firstElementChild.cloneNode(true);

  /** It has a `file` that was just given, or else a `job` from before a reload. */
  constructor(list, { name, file, job }) {
    Object.assign(this, { list, file, job });
    this.part(".name").textContent = name;
    this.part("progress").ariaLabel = `Progress of ${name}`;
    this.part("details ul").ariaLabel = `Warnings about ${name}`;
    this.part(".retry").addEventListener("click", () => this.run());
    this.part(".download").addEventListener("click", () => this.download());
    this.part(".remove").addEventListener("click", () => {
      this.remove();
      $("upload").focus({ preventScroll: true });
    });
  }

  part(selector) {
    return this.view.querySelector(selector);
  }

  async run() {
    const { client, server } = this.list;
    if (this.file) this.transfer?.discard();
    this.needsKey = false;
    const report = (text, share) =>
      this.show("working", `Into ${nameOf(this.target)} · ${text}`, share);
    const transfer = (this.transfer = new Transfer(client, server, report));
    this.show("working", "Waiting…");
    try {
      const fields = this.job ?? (await this.list.fields());
      this.target = fields.target;
      this.finish(
        await (this.job ? transfer.follow(this.job.id) : transfer.start(this.file, fields)),
      );
    } catch (error) {
      if (!transfer.signal.aborted) this.fail(error);
    }
  }

  finish(result) {
    const { source, target, warnings } = (this.result = result);
    const nothing = warnings.find(({ code }) => code === "nothing_to_translate");
    if (nothing) return this.show("empty", reasonOf(nothing));
    if (source === target) {
      const advice = "Choose another language, and try again.";
      return this.show("unchanged", `This file is already in ${nameOf(target)}. ${advice}`);
    }

    this.show("done", `${nameOf(source)} to ${nameOf(target)} · Done`);
    const items = warnings.map((warning) => {
      const reason = [warning.place, reasonOf(warning)].filter(Boolean).join(": ");
      return element("li", { className: "warning" }, ...warningParts(warning.sentence, reason));
    });
    this.part("details ul").replaceChildren(...items);
    this.part("summary").textContent = `${count(warnings.length, "warning")} to check`;
    Object.assign(this.part("details"), { hidden: !warnings.length, open: true });
    if (this.list.server.mustDownload(source, target)) this.list.server.refresh().catch(() => {});
  }

  fail(error) {
    this.needsKey = error.status === 401;
    if (this.needsKey) this.list.options.askForKey();
    const isGone = error.status === 404 && this.transfer.id !== null;
    if (isGone && this.job && !this.result)
      this.remove(); // it has expired since the last visit
    else this.show("failed", isGone ? "The server no longer has this file." : explain(error));
  }

  remove() {
    this.transfer.discard();
    this.list.remove(this);
  }

  async download() {
    try {
      download(...(await this.result.fetch()));
    } catch (error) {
      if (error.passes)
        this.show("done", "The server is not ready. Try the download again shortly.");
      else this.fail(error);
    }
  }

  /** `state` is "working", "done", "failed", "unchanged" or "empty". */
  show(state, text, share) {
    const progress = this.part("progress");
    progress.hidden = state !== "working";
    if (share === undefined) progress.removeAttribute("value");
    else progress.value = share;
    this.part(".state").textContent = text;
    this.part(".state").classList.toggle("failed", state === "failed");
    this.part(".download").hidden = state !== "done";
    this.part(".retry").hidden = !(this.file && ["failed", "unchanged"].includes(state));
    this.part(".remove").textContent = state === "working" ? "Cancel" : "Remove";
  }
}

/** Anywhere on the page. Text that is dragged is left to the browser. */
function acceptDrops(onDrop) {
  let depth = 0; // every element that is crossed is entered and left
  const changes = {
    dragenter: () => depth + 1,
    dragover: () => depth,
    dragleave: () => depth - 1,
    drop: () => 0,
  };
  for (const [name, change] of Object.entries(changes)) {
    window.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      depth = Math.max(0, change());
      $("drop").hidden = !depth;
      if (name === "drop") onDrop([...event.dataTransfer.files]);
    });
  }
}
