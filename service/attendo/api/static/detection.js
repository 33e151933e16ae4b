// Which language a text is in, and what to tell the person about that before and after its translation.

import { downloading, nameOf } from "./phrases.js";
import { AUTO } from "./server.js";

const SAMPLE = 3000; // characters
const NOISE = 0.25; // among 50 languages, a lone word such as "Hello" gets less, right or wrong
const LIKELY = 0.5; // below this, a detection is more often wrong than right
const SURE = 0.85; // enough to question the person's own choice

export class Detection {
  static async of(text, { client, server, languages }, signal) {
    const body = { text: text.trim().slice(0, SAMPLE).toWellFormed() };
    const [found] = (await client.json("v1/detect", { body, signal })).detections;
    return new Detection(found, server, languages);
  }

  constructor(found, server, languages) {
    Object.assign(this, { found, server, languages });
    this.isAuto = languages.source === AUTO;
    this.hasWords = found.confidence > 0;
    this.isGuess = this.isAuto && this.hasWords && found.confidence < LIKELY;
    this.usual = languages.usualSources();
    // A word or two is more likely in a language that the person uses than in the one detected.
    const instead =
      this.isGuess &&
      found.confidence < NOISE &&
      !this.usual.includes(found.language) &&
      this.usual[0];
    /** What to ask the server for. Left to detect, it finds each paragraph's language. */
    this.asked = instead || languages.source;
    this.source = this.asked === AUTO ? found.language : this.asked;
    this.mustDownload = this.hasWords && server.mustDownload(this.source, languages.target);
  }

  /** A notice, if it is better not to translate yet: first words would fetch one wrong model after another. */
  get question() {
    if (!this.mustDownload || !this.isGuess || this.usual.includes(this.source)) return null;
    return {
      text: `This may be ${nameOf(this.source)}. Type on, or choose its language.`,
      action: this.fromFound,
    };
  }

  get noticeBefore() {
    return this.mustDownload ? { text: downloading(this.source, this.languages.target) } : null;
  }

  noticeAfter(answer) {
    const { found, languages, server } = this;
    const [source, target, other] = [answer.source, answer.target, found.language].map(nameOf);
    const seems = `This text seems to be in ${target} already.`;
    if (this.isAuto) {
      if (answer.source !== answer.target || !this.hasWords) return null;
      const instead = languages.likelyTarget(answer.source);
      const action = instead && [
        `Translate into ${nameOf(instead)}`,
        () => languages.choose("target", instead),
      ];
      return { text: this.isGuess ? seems : `This text is already in ${target}.`, action };
    }
    if (found.language === answer.source || found.confidence < SURE) return null;
    const isServed = server.languages("source").includes(found.language);
    const action = isServed && this.fromFound;
    if (found.language === answer.target) return { text: seems, action };
    return {
      text: `This looks like ${other}, ${isServed ? `not ${source}` : "which this server does not translate"}.`,
      action,
    };
  }

  get fromFound() {
    const { language } = this.found;
    return [`Translate from ${nameOf(language)}`, () => this.languages.choose("source", language)];
  }
}
