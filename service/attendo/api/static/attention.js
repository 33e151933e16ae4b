// The attention panel. It asks for one sentence's weights at a time, so a text of any length has them.

import { Failure, persist } from "./client.js";
import { $, download, offer } from "./dom.js";
import { HeatMap } from "./heatmap.js";
import { explain, nameOf } from "./phrases.js";
import { picture } from "./picture.js";
import { saved } from "./saved.js";
import { Latest } from "./tasks.js";

const KINDS = {
  alignment: "Word alignment",
  cross: "Cross-attention",
  encoder: "Encoder self-attention",
  decoder: "Decoder self-attention",
};

const shorten = (text, length) =>
  Array.from(text).length > length ? `${Array.from(text).slice(0, length).join("")}…` : text;
const numbers = (count) => Array.from({ length: count }, (_, i) => [i, i]);
const labels = (tokens) => tokens.map((token) => token.replaceAll("▁", "␣"));

export class AttentionPanel {
  heatMap = new HeatMap($("heatmap"), $("reading"));
  fetching = new Latest();

  constructor(client, server) {
    Object.assign(this, { client, server });
    $("attention").open = saved.get("attention", true);
    $("attention").addEventListener("toggle", () => {
      saved.set("attention", $("attention").open);
      this.refresh();
    });
    $("map-controls").addEventListener("change", () => this.refresh());
    $("save").addEventListener("click", () => this.save());
  }

  /** With null, the panel goes away. */
  show(translation) {
    this.translation = translation?.answer.models.length ? translation : null;
    const sentences = this.translation?.sentences ?? [];
    const choices = sentences.map(({ source }, i) => [i, `${i + 1}. ${shorten(source, 40)}`]);
    offer(
      $("sentence"),
      choices.filter(([i]) => sentences[i].confidence !== null),
    );
    this.refresh();
  }

  turnTo(sentence) {
    const index = String(this.translation?.sentences.indexOf(sentence));
    if (![...$("sentence").options].some(({ value }) => value === index)) return;
    if ($("sentence").value === index && this.drawnWording === sentence.target) return;
    $("sentence").value = index;
    this.refresh();
  }

  /** The old map goes at once, so that it never stands under new settings. */
  refresh() {
    this.fetching.cancel();
    $("attention").hidden = !this.translation;
    this.keepRoom(this.translation && $("attention").open);
    $("map").hidden = $("save").disabled = true;
    if (!this.translation || !$("attention").open) return;
    const say = (text) => ($("map-note").textContent = text);
    const { hindrance } = this;
    $("map-controls").hidden = hindrance !== null;
    say(hindrance ?? "Reading the model’s attention…");
    if (hindrance) return this.keepRoom(false);

    this.offerSettings();
    const sentence = this.translation.sentences[$("sentence").value];
    this.drawnWording = sentence.target;
    const onFailure = (error) => say(explain(error));
    const draw = async (signal) => {
      this.heatMap.show(await persist(() => this.fetch(sentence, signal), signal, onFailure));
      $("map").hidden = $("save").disabled = false;
      this.keepRoom(false);
      say("");
      this.heatMap.holdLabels();
    };
    this.fetching.run(draw, onFailure);
  }

  /** Or, while a map is fetched, the page would jump from under the control that was just used. */
  keepRoom(keeps) {
    $("attention").style.minHeight = keeps ? `${$("attention").offsetHeight}px` : "";
  }

  get model() {
    return this.server.model(this.translation.answer.models[0]);
  }

  /** Why there is no map, or null. */
  get hindrance() {
    const { source, target, models } = this.translation.answer;
    if (this.server.between(source, target)[0]?.models.length > 1) {
      return `${nameOf(source)} reaches ${nameOf(target)} through English, by two models, so no one map links the two texts. Translate into English to see the first.`;
    }
    if (models.length > 1)
      return "This text is in several languages, each with a model of its own. Translate one of them alone to see its map.";
    if (!$("sentence").length)
      return "The model’s output was not used for this text, so it has no map.";
    return this.model?.heads ? null : "This model has no attention to show.";
  }

  offerSettings() {
    const { attention, encoder_layers, decoder_layers, heads } = this.model;
    offer(
      $("kind"),
      ["alignment", ...attention].map((kind) => [kind, KINDS[kind]]),
    );
    offer($("layer"), numbers($("kind").value === "encoder" ? encoder_layers : decoder_layers));
    offer($("head"), [["mean", "Mean"], ...numbers(heads)]);
    $("layer").parentNode.hidden = $("head").parentNode.hidden = $("kind").value === "alignment";
  }

  async fetch(sentence, signal) {
    const [kind, layer, head] = ["kind", "layer", "head"].map((id) => $(id).value);
    const attention = kind === "alignment" || {
      kinds: [kind],
      layers: [+layer],
      heads: head === "mean" ? head : "all",
    };
    const how = sentence.target === sentence.first.target ? "examine" : "score";
    const [read] = (await this.translation[how](this.client, sentence, { attention }, signal))
      .sentences;
    if (!read?.attention)
      throw new Failure(422, "The model did not translate this sentence, so it has no map.");
    return {
      weights:
        kind === "alignment" ? read.attention.cross[0][0] : read.attention[kind][0][+head || 0],
      rows: labels(kind === "encoder" ? read.source_tokens : read.target_tokens),
      columns: labels(kind === "decoder" ? read.decoder_tokens : read.source_tokens),
    };
  }

  async save() {
    const [number, kind, layer, head] = ["sentence", "kind", "layer", "head"].map(
      (id) => $(id).value,
    );
    const { source, target } = this.translation.answer;
    const place =
      kind === "alignment"
        ? []
        : [`layer ${layer}`, head === "mean" ? "mean of heads" : `head ${head}`];
    const caption = [
      [KINDS[kind], ...place].join(", "),
      `${this.model.name}, ${nameOf(source)} to ${nameOf(target)}`,
      `“${shorten(this.translation.sentences[number].source, 80)}”`,
      "Rows attend to columns. ␣ starts a word, and </s> ends the sentence.",
    ];
    const name = ["attention", source, target, `sentence ${+number + 1}`, kind, ...place]
      .join("-")
      .replaceAll(" ", "-");
    download(await picture(this.heatMap.map, caption), `${name}.png`);
  }
}
