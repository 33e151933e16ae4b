// A finished translation, as sentences whose wording can be changed.

import { percent, reasonOf } from "./phrases.js";
import { AUTO } from "./server.js";

/**
 * The confidence below which a sentence is marked. Firefox's models are distilled, and so surer: en-pt
 * is below its mark for 1 of 300 news sentences. t5-small is too, and for nearly all that it invents.
 */
const doubtfulBelow = (models) => (models.every((name) => name.startsWith("firefox/")) ? 0.75 : 0.45);

const SIDES = ["source", "target"];

export class Translation {
  /** `request` and `answer` are those of the API, with `sentences`. */
  constructor(request, answer) {
    Object.assign(this, { request, answer });
    const characters = { source: Array.from(request.text), target: Array.from(answer.text) }; // spans count code points
    const done = { source: 0, target: 0 };
    const take = (side, end) => characters[side].slice(done[side], (done[side] = end)).join("");
    const pairs = (answer.alignment ?? []).toSorted((a, b) => b.source[0] - a.source[0]);
    const warnings = answer.warnings.filter(({ code, source_span }) => source_span && code !== "doubtful_language");
    const seen = new Map();

    this.sentences = answer.sentences.map(({ source_span, target_span, confidence }) => {
      const spans = { source: source_span, target: target_span };
      const sentence = { before: {}, links: [], confidence, language: answer.source };
      for (const side of SIDES) {
        sentence.before[side] = take(side, spans[side][0]);
        sentence[side] = take(side, spans[side][1]);
      }
      while (pairs.at(-1)?.source[0] < source_span[1]) {
        const pair = pairs.pop();
        const [source, target] = SIDES.map((side) => pair[side].map((place) => place - spans[side][0]));
        sentence.links.push({ source, target });
      }
      const own = warnings.filter(({ source_span: [start, end] }) => start <= source_span[0] && source_span[0] < end);
      sentence.isWarned = own.length > 0;
      sentence.reasons = own.map(reasonOf);
      if (!sentence.isWarned && confidence !== null && confidence < doubtfulBelow(answer.models)) {
        sentence.reasons.push(`The model is unsure of this sentence (confidence ${percent(confidence)}).`);
      }
      seen.set(sentence.source, (seen.get(sentence.source) ?? 0) + 1);
      sentence.key = JSON.stringify([answer.target, request.glossary_id, sentence.source, seen.get(sentence.source)]);
      sentence.first = { target: sentence.target, links: sentence.links, reasons: sentence.reasons };
      return sentence;
    });
    this.after = { source: take("source", Infinity), target: take("target", Infinity) };
  }

  get text() {
    return this.sentences.map(({ before, target }) => before.target + target).join("") + this.after.target;
  }

  /** Translates one of its sentences again, for `details` that the whole text would have too many of. */
  async examine(client, sentence, details, signal) {
    const request = { ...this.request, text: sentence.source, split: "none", ...details };
    let answer = await client.translation("v1/translate", { ...request, source: sentence.language }, signal);
    if (answer.text !== sentence.first.target && this.request.source === AUTO && this.text.includes("\n")) {
      // Its paragraph is in another language than the rest.
      answer = await client.translation("v1/translate", request, signal);
      sentence.language = answer.source;
    }
    return answer;
  }

  /** The same for a wording that the person chose. */
  score(client, sentence, details, signal) {
    const request = { text: sentence.source, translation: sentence.target, source: sentence.language, target: this.answer.target };
    return client.translation("v1/score", { ...request, ...details }, signal);
  }
}
