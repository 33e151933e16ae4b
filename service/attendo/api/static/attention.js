// The attention panel. It asks for one sentence's weights at a time, since all would be megabytes.

import { HeatMap } from "./heatmap.js";
import { $, download, latestOnly, offer } from "./page.js";

export class AttentionPanel {
  constructor(client, models) {
    this.client = client;
    this.models = models;
    this.map = new HeatMap($("heatmap"), $("reading"));
    this.refresh = latestOnly((signal) => this.draw(signal));
    for (const id of ["sentence", "kind", "layer", "head"]) $(id).addEventListener("change", this.refresh);
    $("save").addEventListener("click", () => $("heatmap").toBlob((image) => download(image, "attention.png")));
  }

  /** Whether the models that made a translation have any attention to show. */
  covers({ models }) {
    return models.length === 1 && this.models.find(({ name }) => name === models[0]).heads > 0;
  }

  hide() {
    this.sentences = [];
    this.refresh();
  }

  show(request, translation) {
    const characters = Array.from(request.text);
    const text = ({ source_span }) => characters.slice(...source_span).join("");
    this.sentences = translation.sentences.map((sentence) => ({ ...sentence, text: text(sentence) }));
    this.request = { ...request, source: translation.source, split: "none" };
    this.model = this.models.find(({ name }) => name === translation.models[0]);
    offer($("sentence"), this.sentences.map(({ text }, i) => [i, `${i + 1}. ${text.slice(0, 40)}`]));
    this.refresh();
  }

  async draw(signal) {
    $("attention").hidden = !this.sentences.length;
    if (!this.sentences.length) return;
    const kind = $("kind").value;
    const numbers = (count) => Array.from({ length: count }, (_, i) => [i, i]);
    offer($("layer"), numbers(kind === "encoder" ? this.model.encoder_layers : this.model.decoder_layers));
    offer($("head"), [["mean", "Mean"], ...numbers(this.model.heads)]);
    $("layer").disabled = $("head").disabled = kind === "alignment";

    let sentence = this.sentences[$("sentence").value];
    let matrix = sentence.attention.cross[0][0];
    if (kind !== "alignment") {
      const head = $("head").value;
      const attention = { kinds: [kind], layers: [+$("layer").value], heads: head === "mean" ? head : "all" };
      [sentence] = (await this.client.translate({ ...this.request, text: sentence.text, attention }, signal)).sentences;
      matrix = sentence.attention[kind][0][head === "mean" ? 0 : head];
    }
    const queries = kind === "encoder" ? sentence.source_tokens : sentence.target_tokens;
    this.map.show(matrix, queries, kind === "decoder" ? sentence.decoder_tokens : sentence.source_tokens);
  }
}
