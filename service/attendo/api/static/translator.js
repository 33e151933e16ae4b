// Has the text translated as it changes, and says in the translation's pane whatever stands in the way.

import { persist } from "./client.js";
import { Detection } from "./detection.js";
import { $, notify } from "./dom.js";
import { count, explain, percent } from "./phrases.js";
import { savedInTab } from "./saved.js";
import { Latest, pause } from "./tasks.js";
import { Translation } from "./translation.js";

const TYPING_PAUSE_MS = 200;
const LONG = 400; // characters, from which the type is smaller and progress is shown
const EXAMPLE = "The old man could not find his red car, so he took the train.";
const SENTENCES = new Intl.Segmenter(undefined, { granularity: "sentence" });

/** It sends "change" whenever `translation`, which is null until it is finished, has changed. */
export class Translator extends EventTarget {
  translation = null;
  text = "";
  work = new Latest();
  isInformed = false; // of what the server offers

  constructor({ client, server, languages, options, panes }) {
    super();
    Object.assign(this, { client, server, languages, options, panes });
    $("text").value ||= savedInTab.get("text", "");
    $("text").addEventListener("input", () => this.translate({ typed: true }));
    $("clear").addEventListener("click", () => {
      $("text").focus();
      $("text").select();
      document.execCommand("delete"); // so that it can be undone
    });
    $("example").addEventListener("click", () => {
      $("text").value = EXAMPLE;
      $("text").focus();
      this.translate();
    });
    for (const part of [languages, options])
      part.addEventListener("change", () => this.translate());
    languages.addEventListener("swap", () => this.swapTexts());
  }

  get request() {
    const { source, target } = this.languages;
    return { text: this.text.toWellFormed(), source, target, ...this.options.fields };
  }

  /** Swapping back gives the person's own text, not a translation of its translation. */
  swapTexts() {
    const { from, target } = this.languages;
    const isBack = this.swapped?.to === this.text && this.swapped.language === target;
    const to = isBack ? this.swapped.text : (this.translation?.text ?? this.text);
    this.swapped = isBack ? null : { text: this.text, language: from, to };
    $("text").value = to;
  }

  translate({ typed = false } = {}) {
    const keepOutdated = typed && isSmallEdit(this.text, $("text").value);
    this.text = $("text").value;
    savedInTab.set("text", this.text);
    $("translator").classList.toggle("long", this.text.length >= LONG);
    $("count").textContent = this.text && count(Array.from(this.text).length, "character");
    $("clear").hidden = !this.text;
    $("example").hidden = Boolean(this.text);
    this.panes.showSource(this.text, { keepOutdated });
    if (!keepOutdated) {
      notify($("notice"), null);
      this.languages.showDetected(null);
    }
    this.publish(null);
    this.showBusy(this.text.trim() !== "");

    const attempt = async (signal) => {
      if (typed) await pause(TYPING_PAUSE_MS, signal);
      const onWait = (error) => {
        this.isInformed = false;
        this.stop({ text: explain(error) });
      };
      await persist(() => this.attempt(signal), signal, onWait);
    };
    return this.work.run(attempt, (error) => this.fail(error));
  }

  async attempt(signal) {
    const { client, server } = this;
    if (!this.isInformed) {
      await server.refresh(signal);
      await this.options.refresh();
      signal.throwIfAborted();
      this.isInformed = true;
    }
    const { request } = this;
    if (server.settings.locked && !client.key)
      return this.stop({
        text: "This server needs an API key. Enter yours at the top of the page.",
      });
    if (Array.from(request.text).length > server.settings.max_characters) {
      const limit = count(server.settings.max_characters, "character");
      return this.stop({
        text: `This text is over the limit of ${limit}. Shorten it, or translate it as a file.`,
        failed: true,
      });
    }
    if (!request.text.trim()) {
      if (server.settings.locked) await client.json("v1/usage", { signal }); // only to try the key
      return this.stop(null);
    }

    const detection = await Detection.of(request.text, this, signal);
    if (detection.question) return this.stop(detection.question);
    notify($("notice"), detection.noticeBefore);
    this.showBusy(true, detection.mustDownload);

    request.source = detection.asked;
    const alignment = server.canAlign(detection.source, request.target);
    const answer = await this.stream({ ...request, sentences: true, alignment }, signal);
    if (detection.mustDownload || !answer.models.every((name) => server.model(name)))
      await server.refresh(signal);
    if (detection.isAuto)
      this.languages.showDetected(detection.hasWords ? answer.source : null, detection.isGuess);
    notify($("notice"), detection.noticeAfter(answer));
    this.publish(new Translation(request, answer));
    this.showBusy(false);
  }

  stream(body, signal) {
    const isShown = !$("translation").textContent; // or else an outdated one stays until the end
    const pieces = Array.from(SENTENCES.segment(body.text), ({ segment }) => segment);
    const expected = pieces.filter((piece) => piece.trim()).length;
    let received = 0;
    const onSentence = ({ text }) => {
      if (isShown) $("translation").append(text);
      if (!received++) notify($("notice"), null);
      if (body.text.length < LONG) return;
      $("progress").value = Math.min(0.99, received / expected);
      $("status").textContent = `Translating… ${percent($("progress").value)}`;
    };
    return this.client.stream("v1/translate/stream", { body, signal }, "translation", onSentence);
  }

  fail(error) {
    this.isInformed = false; // the page may have asked for what the server no longer has
    if (error.status === 401) this.options.askForKey();
    this.stop({ text: explain(error), failed: true, ...this.remedy(error) });
  }

  /** A better text for the notice, or an action, where the page knows of one. */
  remedy({ status, message }) {
    const without = ["Translate without it", () => this.options.dropGlossary()];
    if (status === 401 && this.client.key)
      return { text: "This API key is not accepted. Check it at the top of the page." };
    if (status === 404 && this.request.glossary_id)
      return { text: "The chosen glossary is gone from the server.", action: without };
    if (message.startsWith("The glossary")) return { action: without };
    return status >= 500 ? { action: ["Try again", () => this.translate()] } : {};
  }

  /** With no translation. */
  stop(notice) {
    this.panes.showSource(this.text, { keepOutdated: false });
    this.languages.showDetected(null);
    this.showBusy(false);
    notify($("notice"), notice);
  }

  showBusy(isBusy, isSlow = false) {
    const { answer } = this.translation ?? {};
    const summary = answer?.models.length ? `Confidence ${percent(answer.confidence)}` : "";
    $("translation").ariaBusy = String(isBusy);
    $("progress").hidden = !(isBusy && (isSlow || this.text.length >= LONG));
    $("progress").removeAttribute("value");
    $("status").textContent = isBusy ? "Translating…" : summary;
    $("models").textContent = answer?.models.join(" → ") ?? "";
  }

  publish(translation) {
    this.translation = translation;
    this.dispatchEvent(new Event("change"));
  }
}

/** As typing is, and pasting another text is not: most of both texts is the same. */
function isSmallEdit(before, after) {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return 2 * (head + tail) > Math.max(before.length, after.length);
}
