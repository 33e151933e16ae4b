// Makes the parts of the page, and tells each what the others have done.

import { AttentionPanel } from "./attention.js";
import { Client } from "./client.js";
import { $, copyOnClick, element } from "./dom.js";
import { Files } from "./files.js";
import { Languages } from "./languages.js";
import { Options } from "./options.js";
import { Panes } from "./panes.js";
import { warningParts } from "./phrases.js";
import { Server } from "./server.js";
import { Translator } from "./translator.js";
import { Wordings } from "./wordings.js";

const client = new Client();
const server = new Server(client);
const languages = new Languages(server);
const options = new Options(client, server);
const panes = new Panes();
const translator = new Translator({ client, server, languages, options, panes });
const wordings = new Wordings(client, server);
const attention = new AttentionPanel(client, server);
new Files({ client, server, languages, options });

function listDoubts() {
  const doubtful = translator.translation?.sentences.filter(({ reasons }) => reasons.length) ?? [];
  const items = doubtful.map((sentence) => {
    const parts = warningParts(sentence.target, sentence.reasons.join(" "));
    return element(
      "li",
      {},
      element("button", { className: "warning", onclick: () => reword(sentence) }, ...parts),
    );
  });
  $("doubt-list").replaceChildren(...items);
  $("doubts").hidden = !items.length;
}

function showWordings(sentence) {
  attention.turnTo(sentence);
  return wordings.open(translator.translation, sentence);
}

/** Takes the person to a sentence's wordings. */
async function reword(sentence) {
  panes.goTo(sentence);
  await showWordings(sentence);
  if (wordings.sentence === sentence) wordings.focus();
}

translator.addEventListener("change", () => {
  const { translation } = translator;
  wordings.close();
  if (translation) {
    wordings.restore(translation);
    panes.show(translation);
  }
  $("copy").disabled = $("curl").disabled = !translation;
  $("reword").disabled = !translation?.answer.models.length;
  listDoubts();
  attention.show(translation);
});

panes.addEventListener("click", ({ detail }) => showWordings(detail));
panes.addEventListener("step", ({ detail }) => detail !== wordings.sentence && wordings.close());
panes.addEventListener("enter", ({ detail }) => reword(detail));
$("reword").addEventListener("click", () =>
  reword(panes.selected ?? translator.translation.sentences[0]),
);
wordings.addEventListener("change", ({ detail }) => {
  if (!translator.translation?.sentences.includes(detail)) return;
  panes.redraw(detail);
  listDoubts();
  attention.turnTo(detail);
});

copyOnClick($("copy"), () => translator.translation.text);
copyOnClick($("curl"), () => client.curl(translator.request));
translator.translate();
