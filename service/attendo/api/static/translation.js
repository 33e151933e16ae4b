// A finished translation, as sentences whose wording can be changed.

import { percent, reasonOf } from "./phrases.js";
import { AUTO } from "./server.js";

/**
 * The confidence below which a sentence is marked: about 1 in 300 of news sentences, and nearly all
 * that t5-small invents. Firefox's models are distilled, and so surer of everything.
 */
const doubtfulBelow = (models) =>
  models.every((name) => name.startsWith("firefox/")) ? 0.75 : 0.45;

const SIDES = ["source", "target"];

export class Translation {
  /** `request` and `answer` are those of the API, with `sentences`. */
  constructor(request, answer) {
    Object.assign(this, { request, answer });
    Object.assign(this, divide(request.text, answer));
    const warnings = answer.warnings.filter(
      ({ code, source_span }) => source_span && code !== "doubtful_language",
    );
    const seen = new Map();
    for (const sentence of this.sentences) {
      const { source, target, links, start, confidence } = sentence;
      const own = warnings.filter(({ source_span: span }) => span[0] <= start && start < span[1]);
      const reasons = own.map(reasonOf);
      if (!own.length && (confidence ?? 1) < doubtfulBelow(answer.models)) {
        reasons.push(`The model is unsure of this sentence (confidence ${percent(confidence)}).`);
      }
      seen.set(source, (seen.get(source) ?? 0) + 1);
      Object.assign(sentence, {
        reasons,
        isWarned: own.length > 0,
        language: answer.source,
        first: { target, links, reasons }, // the model's own wording
        key: JSON.stringify([answer.target, request.glossary_id, source, seen.get(source)]),
      });
    }
  }

  get text() {
    return (
      this.sentences.map(({ before, target }) => before.target + target).join("") +
      this.after.target
    );
  }

  /** Translates one of its sentences again, for `details` that are wanted of it alone. */
  async examine(client, sentence, details, signal) {
    const request = { ...this.request, text: sentence.source, split: "none", ...details };
    let answer = await client.translation(
      "v1/translate",
      { ...request, source: sentence.language },
      signal,
    );
    if (
      answer.text !== sentence.first.target &&
      this.request.source === AUTO &&
      this.text.includes("\n")
    ) {
      // Its paragraph is in another language than the rest.
      answer = await client.translation("v1/translate", request, signal);
      sentence.language = answer.source;
    }
    return answer;
  }

  /** The same for a wording that the person chose. */
  score(client, sentence, details, signal) {
    const request = {
      text: sentence.source,
      translation: sentence.target,
      source: sentence.language,
      target: this.answer.target,
    };
    return client.translation("v1/score", { ...request, ...details }, signal);
  }
}

/** Each sentence has its text on both sides, the gaps `before` them, and its own word pairs. */
function divide(text, answer) {
  // Spans count code points.
  const characters = { source: Array.from(text), target: Array.from(answer.text) };
  const done = { source: 0, target: 0 };
  const take = (side, end) => characters[side].slice(done[side], (done[side] = end)).join("");
  const lastFirst = (answer.alignment ?? []).toSorted((a, b) => b.source[0] - a.source[0]);

  const sentences = answer.sentences.map(({ source_span, target_span, confidence }) => {
    const spans = { source: source_span, target: target_span };
    const sentence = { before: {}, links: [], start: source_span[0], confidence };
    for (const side of SIDES) {
      sentence.before[side] = take(side, spans[side][0]);
      sentence[side] = take(side, spans[side][1]);
    }
    while (lastFirst.at(-1)?.source[0] < source_span[1]) {
      const pair = lastFirst.pop();
      const within = (side) => pair[side].map((place) => place - spans[side][0]);
      sentence.links.push({ source: within("source"), target: within("target") });
    }
    return sentence;
  });
  const after = { source: take("source", Infinity), target: take("target", Infinity) };
  return { sentences, after };
}
