// The dialog in which a language is searched for and chosen.

import { $, element } from "./dom.js";
import { nameOf } from "./phrases.js";
import { AUTO } from "./server.js";

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** 0 for the best match, and -1 for none. A language is found by its tag, its English name or its own. */
function rank(language, query) {
  const own =
    language === AUTO ? "" : new Intl.DisplayNames([language], { type: "language" }).of(language);
  const names = [nameOf(language), own].map(fold);
  const starts = names.map((name) => name.startsWith(query));
  return [fold(language) === query, ...starts, names.some((name) => name.includes(query))].indexOf(
    true,
  );
}

export class Picker {
  constructor() {
    $("search").addEventListener("input", () => this.list());
    $("search").addEventListener("keydown", (event) => this.step(event));
    $("close-picker").addEventListener("click", () => $("picker").close());
    $("picker").addEventListener("click", ({ target }) => target === $("picker") && target.close());
  }

  /** `choice` has a title, the languages (all, recent and current), `isAbsent` and `onChoose`. */
  open(choice) {
    this.choice = choice;
    $("picker-title").textContent = choice.title;
    $("search").value = "";
    $("picker").showModal();
    this.list();
  }

  list() {
    const { all, recent } = this.choice;
    const query = fold($("search").value);
    const sorted = all.toSorted(
      (a, b) => (b === AUTO) - (a === AUTO) || nameOf(a).localeCompare(nameOf(b)),
    );
    const ranks = query && new Map(sorted.map((language) => [language, rank(language, query)]));
    const groups = query
      ? {
          Matches: sorted
            .filter((each) => ranks.get(each) >= 0)
            .sort((a, b) => ranks.get(a) - ranks.get(b)),
        }
      : { Recent: recent, "All languages": sorted };
    const filled = Object.entries(groups).filter(([, languages]) => languages.length);
    $("choices").replaceChildren(...filled.map((group) => this.group(...group)));

    this.options = [...$("choices").querySelectorAll("[role=option]")];
    this.options.forEach((option, index) => (option.id = `choice-${index}`));
    this.activate(0);
    const legend = $("choices").querySelector(".absent")
      ? "↓ Its model is downloaded on first use."
      : "";
    $("picker-note").textContent = filled.length ? legend : "This server has no such language.";
  }

  group(title, languages) {
    const heading = element("div", { className: "heading note", ariaHidden: "true" }, title);
    return element(
      "div",
      { role: "group", ariaLabel: title },
      heading,
      ...languages.map((each) => this.option(each)),
    );
  }

  option(language) {
    const { current, isAbsent, onChoose } = this.choice;
    const option = element(
      "div",
      { role: "option", ariaSelected: language === current },
      nameOf(language),
    );
    option.classList.toggle("absent", isAbsent(language));
    option.addEventListener("click", () => {
      $("picker").close();
      onChoose(language);
    });
    return option;
  }

  activate(index) {
    this.active?.classList.remove("active");
    this.active = this.options.at(index % this.options.length);
    this.active?.classList.add("active");
    this.active?.scrollIntoView({ block: "nearest" });
    $("search").setAttribute("aria-activedescendant", this.active?.id ?? "");
  }

  step(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) this.activate(this.options.indexOf(this.active) + move);
    else if (event.key === "Enter" && !event.isComposing) this.active?.click();
    else return;
    event.preventDefault();
  }
}
