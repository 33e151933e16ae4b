// The two chosen languages, which are always a pair that is served, and those chosen before.

import { $, element } from "./dom.js";
import { nameOf } from "./phrases.js";
import { Picker } from "./picker.js";
import { saved } from "./saved.js";
import { AUTO } from "./server.js";

const SIDES = { source: "Translate from", target: "Translate into" };
const MOST_RECENT = 4;

/** It sends "change" when the person has chosen, and "swap" just before that if they swapped. */
export class Languages extends EventTarget {
  source = saved.get("source", AUTO);
  target = saved.get("target", null);
  recent = saved.get("recent", { source: [], target: [] });
  detected = null;

  constructor(server) {
    super();
    this.server = server;
    this.picker = new Picker();
    for (const side in SIDES) $(side).addEventListener("click", () => this.pick(side));
    $("swap").addEventListener("click", () => this.swap());
    server.addEventListener("change", () => {
      if (!server.languages("source").includes(this.source)) this.source = AUTO;
      if (!server.serves(this.source, this.target)) this.target = this.likelyTarget(this.source);
      this.draw();
    });
  }

  /** The language that the text is taken to be in, if that is known. */
  get from() {
    return this.source === AUTO ? this.detected : this.source;
  }

  showDetected(language, isGuess = false) {
    Object.assign(this, { detected: language, isGuess });
    if (language && !isGuess) saved.set("detected", language);
    this.draw();
  }

  /** Those that the person translates from, the likeliest first. */
  usualSources() {
    const used = [saved.get("detected", null), ...this.recent.source, "en"];
    return used.filter((source) => this.server.serves(source, this.target));
  }

  /** One that the person has used or reads. Most text that is pasted is English, so that comes last. */
  likelyTarget(source) {
    const read = navigator.languages
      .map((tag) => tag.split("-")[0])
      .filter((language) => language !== "en");
    const used = [...this.recent.target, ...this.recent.source];
    const usual = source === AUTO ? ["de", "en"] : ["en", "de"];
    return [...used, ...read, ...usual, ...this.server.languages("target")].find((target) =>
      this.server.serves(source, target),
    );
  }

  pick(side) {
    const pairWith = (language) =>
      side === "source" ? [language, this.target] : [this.from ?? AUTO, language];
    this.picker.open({
      title: SIDES[side],
      all: this.offered(side),
      recent: this.recentOn(side),
      current: this[side],
      isAbsent: (language) => language !== AUTO && this.server.mustDownload(...pairWith(language)),
      onChoose: (language) => this.choose(side, language),
    });
  }

  /** The other side gives way if the two are not served together. */
  choose(side, language) {
    const { server } = this;
    let { source, target } = { ...this, [side]: language };
    if (source === target && server.serves(this.target, this.source))
      [source, target] = [this.target, this.source];
    else if (!server.serves(source, target)) {
      if (side === "source") target = this.likelyTarget(source);
      else source = AUTO;
    }
    this.set(source, target);
  }

  swap() {
    const [source, target] = [this.target, this.from];
    this.dispatchEvent(new Event("swap"));
    this.set(source, target);
  }

  set(source, target) {
    for (const [side, language] of Object.entries({ source, target })) {
      const recent = new Set([language, this[side], ...this.recent[side]]);
      recent.delete(AUTO);
      this.recent[side] = [...recent].slice(0, MOST_RECENT);
      saved.set(side, (this[side] = language));
    }
    saved.set("recent", this.recent);
    this.draw();
    this.dispatchEvent(new Event("change"));
  }

  offered(side) {
    return [...(side === "source" ? [AUTO] : []), ...this.server.languages(side)];
  }

  recentOn(side) {
    const offered = this.offered(side);
    return this.recent[side].filter((language) => offered.includes(language));
  }

  draw() {
    if (!this.server.pairs.length) return;
    for (const side in SIDES) {
      const how = this.isGuess ? "guessed" : "detected";
      const name =
        this[side] === AUTO && this.detected
          ? `${nameOf(this.detected)} (${how})`
          : nameOf(this[side]);
      Object.assign($(side), {
        textContent: name,
        ariaLabel: `${SIDES[side]}: ${name}`,
        disabled: false,
      });
      const others = [...(side === "source" ? [AUTO] : []), ...this.recentOn(side)].filter(
        (each) => each !== this[side],
      );
      $(`recent-${side}`).replaceChildren(
        ...others.map((language) => this.shortcut(side, language)),
      );
    }
    $("swap").disabled = !this.server.serves(this.target, this.from);
    const isOneWay = $("swap").disabled && this.from && this.from !== this.target;
    $("swap").title = isOneWay
      ? `This server does not translate ${nameOf(this.target)} into ${nameOf(this.from)}`
      : "Swap languages";
  }

  shortcut(side, language) {
    const onclick = () => {
      $(side).focus(); // this button is about to go
      this.choose(side, language);
    };
    return element("button", { className: "plain", onclick }, nameOf(language));
  }
}
