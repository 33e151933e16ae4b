// Other wordings of one sentence. A chosen one stays while the rest of the text is edited.

import { $, element } from "./dom.js";
import { explain } from "./phrases.js";
import { Latest } from "./tasks.js";

const MOST_OTHERS = 4;
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });

/** The text, with its new words in bold, and the word after any that was left out. */
function markChanges(text, original) {
  const wordsOf = (whole) => Array.from(WORDS.segment(whole), ({ segment }) => segment);
  const old = ["", ...wordsOf(original).filter((word) => word.trim())];
  let previous = "";
  return wordsOf(text).map((word) => {
    if (!word.trim()) return word;
    const isSame = old.some(
      (each, i) => each === word && (old[i - 1] === previous || !old.includes(previous)),
    );
    previous = word;
    return isSame ? word : element("b", {}, word);
  });
}

/** It sends "change" with a sentence that has been changed. */
export class Wordings extends EventTarget {
  chosen = new Map(); // by the sentence's key
  fetching = new Latest();

  constructor(client, server) {
    super();
    Object.assign(this, { client, server });
    $("close-wordings").addEventListener("click", () => this.leave());
    $("wordings").addEventListener("keydown", (event) => {
      if (event.key === "Escape" || (event.key === "Enter" && event.target.type === "radio"))
        this.leave();
    });
  }

  /** Gives a new translation the wordings that were chosen in earlier ones. */
  restore({ sentences }) {
    for (const sentence of sentences) Object.assign(sentence, this.chosen.get(sentence.key));
  }

  close() {
    this.fetching.cancel();
    this.sentence = null;
    $("wordings").hidden = true;
  }

  leave() {
    this.close();
    $("translation").focus();
  }

  async open(translation, sentence) {
    if (sentence === this.sentence) return;
    this.sentence = sentence;
    const list = (others) => {
      const texts = new Set([sentence.first.target, ...others, sentence.target]);
      $("wording-list").replaceChildren(
        ...Array.from(texts, (text) => this.choice(translation, sentence, text)),
      );
      $("wordings-note").textContent =
        texts.size > 1 ? "" : "The model has no other wording for this sentence.";
    };
    $("wordings").hidden = false;
    $("wording-list").lang = translation.answer.target;
    $("wording-list").replaceChildren();
    $("wordings-note").textContent = "Looking for other wordings…";

    const alternatives = Math.min(MOST_OTHERS, this.server.settings.max_beam_size - 1);
    await this.fetching.run(
      async (signal) => {
        if (sentence.confidence === null) return list([]); // no model translated it
        const answer = await translation.examine(this.client, sentence, { alternatives }, signal);
        list(answer.alternatives.map(({ text }) => text));
      },
      (error) => {
        this.sentence = null;
        $("wordings-note").textContent = error.passes
          ? "The server is not ready. Choose the sentence again."
          : explain(error);
      },
    );
  }

  focus() {
    $("wordings").scrollIntoView({ block: "nearest" });
    $("wording-list").querySelector(":checked")?.focus();
  }

  choice(translation, sentence, text) {
    const words = markChanges(text, sentence.first.target);
    const onchange = () => this.choose(translation, sentence, text);
    const radio = element("input", {
      type: "radio",
      name: "wording",
      checked: text === sentence.target,
      onchange,
    });
    return element("label", { className: "wording" }, radio, element("bdi", {}, ...words));
  }

  async choose(translation, sentence, target) {
    const apply = (wording) => {
      Object.assign(sentence, wording);
      if (wording === sentence.first) this.chosen.delete(sentence.key);
      else this.chosen.set(sentence.key, wording);
      this.dispatchEvent(new CustomEvent("change", { detail: sentence }));
    };
    if (target === sentence.first.target) return apply(sentence.first);
    // Another wording has no more faults than the first, but may have the same ones.
    const reasons = sentence.isWarned ? sentence.first.reasons : [];
    apply({ target, links: [], reasons });

    // Not every pair can be scored. Its words then stay unlinked.
    const scored = await translation
      .score(this.client, sentence, { alignment: true })
      .catch(() => null);
    if (scored && sentence.target === target) apply({ target, links: scored.alignment, reasons });
  }
}
