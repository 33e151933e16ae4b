// The key, the glossary and the beam size. Only values that the server takes are on offer.

import { form } from "./client.js";
import { $, notify, offer } from "./dom.js";
import { count, explain } from "./phrases.js";
import { saved } from "./saved.js";
import { Latest, pause } from "./tasks.js";

const BEAM_SIZES = [1, 2, 4, 8, 16, 32];
const KEY_PAUSE_MS = 300;

/** It sends "ready" when they are on offer, and "change" when the person has changed one. */
export class Options extends EventTarget {
  listing = new Latest();
  typingKey = new Latest();

  constructor(client, server) {
    super();
    Object.assign(this, { client, server });
    $("key").value = client.key = saved.get("key", "");
    $("key").addEventListener("input", () =>
      this.typingKey.run((signal) => this.takeKey(signal), reportError),
    );
    for (const id of ["beam", "glossary"]) $(id).addEventListener("change", () => this.keep(id));
    $("add-glossary").addEventListener("click", () => $("glossary-file").click());
    $("glossary-file").addEventListener("change", () => this.addGlossary());
  }

  /** For a request. What the person has not chosen is left to the model. */
  get fields() {
    return {
      beam_size: +$("beam").value || undefined,
      glossary_id: $("glossary").value || undefined,
    };
  }

  /** Once the server's settings are known. */
  async refresh() {
    const { locked, max_beam_size } = this.server.settings;
    $("key-field").hidden = !locked;
    const sizes = BEAM_SIZES.filter((size) => size <= max_beam_size).map((size) => [size, size]);
    offer($("beam"), [["", "Automatic"], ...sizes], saved.get("beam", $("beam").value));
    await this.listGlossaries();
    this.dispatchEvent(new Event("ready"));
  }

  /** A server may be locked while the page is open. */
  askForKey() {
    $("key-field").hidden = false;
    $("key").ariaInvalid = String(this.client.key !== "");
  }

  dropGlossary() {
    $("glossary").value = "";
    this.keep("glossary");
  }

  keep(id) {
    saved.set(id, $(id).value);
    this.dispatchEvent(new Event("change"));
  }

  async takeKey(signal) {
    this.client.key = $("key").value.trim();
    saved.set("key", this.client.key);
    $("key").ariaInvalid = "false";
    await pause(KEY_PAUSE_MS, signal);
    await this.listGlossaries();
    this.dispatchEvent(new Event("change"));
  }

  /** A failure that passes changes nothing, so that a chosen glossary is never dropped unseen. */
  listGlossaries() {
    const show = (glossaries) => {
      const chosen = this.added || $("glossary").value || saved.get("glossary", "");
      this.added = "";
      $("glossary-field").hidden = !glossaries;
      const choices = (glossaries ?? []).map(({ id, name, entries }) => [
        id,
        `${name} (${count(entries, "term")})`,
      ]);
      offer($("glossary"), [["", "None"], ...choices], chosen);
    };
    if (!this.server.settings.store) return show(null);
    return this.listing.run(
      async (signal) => show((await this.client.json("v1/glossaries", { signal })).glossaries),
      (error) => error.passes || show(null),
    );
  }

  async addGlossary() {
    const [file] = $("glossary-file").files;
    $("glossary-file").value = "";
    notify($("options-notice"), { text: `Adding ${file.name}…` });
    try {
      const body = form({ file, name: file.name.replace(/(?<=.)\.\w+$/, "") });
      // Whichever listing ends next chooses it, since another may overtake this one.
      this.added = (await this.client.json("v1/glossaries", { body })).id;
      saved.set("glossary", this.added);
      await this.listGlossaries();
      notify($("options-notice"), null);
      this.dispatchEvent(new Event("change"));
    } catch (error) {
      const why = error.passes ? "The server is not ready." : explain(error);
      notify($("options-notice"), { text: `${file.name} was not added. ${why}`, failed: true });
    }
  }
}
