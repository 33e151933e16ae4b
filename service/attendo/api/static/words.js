// Lights up a word and its counterparts on the other side.

export class LinkedWords {
  constructor(editor, mirror, translation) {
    this.mirror = mirror;
    this.translation = translation;
    this.partners = new Map();
    this.lit = [];

    translation.addEventListener("pointerover", (event) => this.light(event.target));
    translation.addEventListener("keydown", (event) => this.step(event));
    editor.addEventListener("pointermove", ({ clientX, clientY }) => {
      this.light(document.elementsFromPoint(clientX, clientY).find((e) => this.partners.has(e)));
    });
    editor.addEventListener("keyup", () => {
      const caret = Array.from(editor.value.slice(0, editor.selectionStart)).length;
      this.light([...mirror.children].find(({ span }) => span[0] <= caret && caret <= span[1]));
    });
    for (const pane of [editor, translation]) {
      pane.addEventListener("pointerleave", () => this.light());
      pane.addEventListener("blur", () => this.light());
    }
  }

  /** For text that has no translation yet. */
  showSource(source) {
    this.partners.clear();
    this.mirror.textContent = source;
  }

  show(source, translated, alignment) {
    const sourceWords = fill(this.mirror, source, alignment.map((pair) => pair.source));
    const targetWords = fill(this.translation, translated, alignment.map((pair) => pair.target));
    const all = [...sourceWords.values(), ...targetWords.values()];
    this.partners = new Map(all.map((word) => [word, []]));
    for (const pair of alignment) {
      const [from, to] = [sourceWords.get(pair.source[0]), targetWords.get(pair.target[0])];
      this.partners.get(from).push(to);
      this.partners.get(to).push(from);
    }
  }

  light(word) {
    for (const old of this.lit) old.classList.remove("lit");
    this.lit = this.partners.has(word) ? [word, ...this.partners.get(word)] : [];
    for (const each of this.lit) each.classList.add("lit");
  }

  step(event) {
    const [on, back] = this.translation.matches(":dir(rtl)") ? ["ArrowLeft", "ArrowRight"] : ["ArrowRight", "ArrowLeft"];
    const move = { [on]: "nextElementSibling", [back]: "previousElementSibling" }[event.key];
    if (!move) return;
    event.preventDefault();
    const current = this.translation.contains(this.lit[0] ?? null) ? this.lit[0] : null;
    this.light(current ? (current[move] ?? current) : this.translation.firstElementChild);
  }
}

/** Writes the text with an element for each span. Returns the elements by where they start. */
function fill(pane, text, spans) {
  const characters = Array.from(text); // the server counts code points
  const words = new Map();
  const content = new DocumentFragment();
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (words.has(start)) continue;
    const textContent = characters.slice(start, end).join("");
    words.set(start, Object.assign(document.createElement("span"), { textContent, span: [start, end] }));
    content.append(characters.slice(done, start).join(""), words.get(start));
    done = end;
  }
  content.append(characters.slice(done).join(""));
  pane.replaceChildren(content);
  return words;
}
