// What the server offers: its limits, its pairs of languages and its models.

export const AUTO = "auto";

export class Server extends EventTarget {
  settings = {};
  pairs = [];
  models = [];

  constructor(client) {
    super();
    this.client = client;
  }

  /** A download or a restart changes them. */
  async refresh(signal) {
    const paths = ["playground/settings", "v1/languages", "v1/models"];
    const answers = await Promise.all(paths.map((path) => this.client.json(path, { signal })));
    [this.settings, { pairs: this.pairs }, { models: this.models }] = answers;
    this.dispatchEvent(new Event("change"));
  }

  /** The languages on one `side`, which is "source" or "target". */
  languages(side) {
    return [...new Set(this.pairs.map((pair) => pair[side]))];
  }

  /** One pair or none, or for a source that is yet to be detected, all that it may turn out to be. */
  between(source, target) {
    return this.pairs.filter(
      (pair) => pair.target === target && [AUTO, pair.source].includes(source),
    );
  }

  serves(source, target) {
    return this.between(source, target).length > 0;
  }

  mustDownload(source, target) {
    const pairs = this.between(source, target);
    return pairs.length > 0 && !pairs.some((pair) => pair.installed);
  }

  /** Only installed models are listed. */
  model(name) {
    return this.models.find((model) => model.name === name);
  }

  /** A model without attention refuses to. */
  canAlign(source, target) {
    return this.between(source, target).every(({ models }) =>
      models.every((name) => this.model(name)?.heads !== 0),
    );
  }
}
