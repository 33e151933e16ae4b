// Draws the text and its translation, lights a word with its counterparts, and scrolls both together.

import { $, element, followPointer, reveal } from "./dom.js";

const PANES = { source: $("mirror"), target: $("translation") };
const SCROLLERS = { source: $("source-scroller"), target: $("translation") };
const OTHER = { source: "target", target: "source" };

/** It sends "click", "step" or "enter" with the sentence that a pointer, an arrow key or Enter selected. */
export class Panes extends EventTarget {
  drawn = new Map(); // each sentence's element on either side
  words = new WeakMap(); // each word's sentence, side and partners
  lit = [];
  selected = null;
  followedTo = {};

  constructor() {
    super();
    const wordAt = (event) =>
      event &&
      document.elementsFromPoint(event.clientX, event.clientY).find((e) => this.words.has(e));
    for (const [side, scroller] of Object.entries(SCROLLERS)) {
      followPointer(scroller, (event) => this.light(wordAt(event)));
      scroller.addEventListener("scroll", () => this.scrollWith(side));
    }
    PANES.target.addEventListener("click", ({ target }) => {
      const [sentence] = [...this.drawn].find(([, drawn]) => drawn.target.contains(target)) ?? [];
      if (sentence && getSelection().isCollapsed) this.announce("click", sentence);
    });
    PANES.target.addEventListener("keydown", (event) => this.step(event));
    $("text").addEventListener("keyup", () => this.light(this.wordAtCaret()));
  }

  /** While the text has no translation. An outdated one may stay until the new one comes. */
  showSource(text, { keepOutdated }) {
    this.drawn.clear();
    this.words = new WeakMap();
    this.selected = null;
    PANES.source.textContent = text;
    PANES.target.textContent = keepOutdated ? PANES.target.textContent : "";
    PANES.target.classList.toggle("outdated", keepOutdated);
  }

  show(translation) {
    this.drawn = new Map(translation.sentences.map((sentence) => [sentence, this.draw(sentence)]));
    for (const [side, pane] of Object.entries(PANES)) {
      const content = new DocumentFragment();
      for (const [sentence, drawn] of this.drawn)
        content.append(sentence.before[side], drawn[side]);
      pane.replaceChildren(content, translation.after[side]);
    }
    PANES.target.classList.remove("outdated");
    PANES.target.lang = translation.answer.target;
    this.scrollWith("source", true);
  }

  redraw(sentence) {
    const [old, fresh] = [this.drawn.get(sentence), this.draw(sentence)];
    for (const side in PANES) old[side].replaceWith(fresh[side]);
    this.drawn.set(sentence, fresh);
  }

  draw(sentence) {
    const drawn = {};
    const words = {};
    for (const side in PANES) {
      drawn[side] = element("span", { className: "sentence" });
      drawn[side].classList.toggle("selected", sentence === this.selected);
      words[side] = fill(
        drawn[side],
        sentence[side],
        sentence.links.map((link) => link[side]),
      );
      for (const word of words[side].values())
        this.words.set(word, { sentence, side, partners: [] });
    }
    for (const link of sentence.links) {
      const [from, to] = [words.source.get(link.source[0]), words.target.get(link.target[0])];
      this.words.get(from).partners.push(to);
      this.words.get(to).partners.push(from);
    }
    if (sentence.reasons.length) {
      drawn.target.classList.add("doubtful");
      drawn.target.title = sentence.reasons.join(" ");
    }
    return drawn;
  }

  select(sentence) {
    for (const [each, isOn] of [
      [this.selected, false],
      [sentence, true],
    ]) {
      for (const part of Object.values(this.drawn.get(each) ?? {}))
        part.classList.toggle("selected", isOn);
    }
    this.selected = sentence;
  }

  /** Selects a sentence, and brings it into view on both sides. */
  goTo(sentence) {
    this.select(sentence);
    for (const side in PANES) this.bring(this.drawn.get(sentence)[side], side);
  }

  announce(name, sentence) {
    this.select(sentence);
    this.dispatchEvent(new CustomEvent(name, { detail: sentence }));
  }

  light(word) {
    const { side, partners } = this.words.get(word) ?? {};
    for (const old of this.lit) old.classList.remove("lit");
    this.lit = partners ? [word, ...partners] : [];
    for (const each of this.lit) each.classList.add("lit");
    if (partners) this.bring(partners[0], OTHER[side]);
  }

  bring(part, side) {
    reveal(part, SCROLLERS[side]);
    this.followedTo[side] = SCROLLERS[side].scrollTop;
  }

  /** A side that was only following must not pull the other one after it. */
  scrollWith(side, always = false) {
    const [leader, follower] = [SCROLLERS[side], SCROLLERS[OTHER[side]]];
    const room = (scroller) => scroller.scrollHeight - scroller.clientHeight;
    if (!room(leader) || (!always && this.followedTo[side] === leader.scrollTop)) return;
    follower.scrollTop = (room(follower) * leader.scrollTop) / room(leader);
    this.followedTo = { [OTHER[side]]: follower.scrollTop };
  }

  wordAtCaret() {
    const walker = document.createTreeWalker(PANES.source, NodeFilter.SHOW_TEXT);
    for (let left = $("text").selectionStart; left >= 0 && walker.nextNode();) {
      const { length, parentNode } = walker.currentNode;
      left -= length;
      if (left <= 0 && this.words.has(parentNode)) return parentNode;
    }
  }

  step(event) {
    const sentences = [...this.drawn.keys()];
    if (!sentences.length || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
      return;
    const forward = PANES.target.matches(":dir(rtl)") ? -1 : 1;
    const byWord = { ArrowRight: forward, ArrowLeft: -forward }[event.key];
    const bySentence = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = (all, current, move) =>
      all.includes(current) ? (all[all.indexOf(current) + move] ?? current) : all[0];

    if (byWord) {
      const within = this.drawn.get(this.selected)?.target;
      const current = this.lit.find((word) => PANES.target.contains(word));
      const word =
        (!current && within?.firstElementChild) ||
        next([...PANES.target.querySelectorAll(".word")], current, byWord);
      if (!word) return;
      this.bring(word, "target");
      this.light(word);
      this.announce("step", this.words.get(word).sentence);
    } else if (bySentence) {
      this.light(null);
      this.goTo(next(sentences, this.selected, bySentence));
      this.announce("step", this.selected);
    } else if (event.key === "Enter") {
      this.announce("enter", this.selected ?? sentences[0]);
    } else return;
    event.preventDefault();
  }
}

/** Writes the text with an element for each span. Returns the elements by where they start. */
function fill(parent, text, spans) {
  const characters = Array.from(text);
  const words = new Map();
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (words.has(start)) continue;
    words.set(
      start,
      element("span", { className: "word" }, characters.slice(Math.max(start, done), end).join("")),
    );
    parent.append(characters.slice(done, start).join(""), words.get(start));
    done = Math.max(done, end);
  }
  parent.append(characters.slice(done).join(""));
  return words;
}
