// Wires the two panes to the server. Users' text only ever goes into the page as text.

import { AttentionPanel } from "./attention.js";
import { Client } from "./client.js";
import { $, download, latestOnly, offer, showError } from "./page.js";
import { LinkedWords } from "./words.js";

const TYPING_PAUSE_MS = 200;
const STREAM_FROM = 400;
const ATTENTION_UP_TO = 5000;

const client = new Client(() => $("key").value.trim());
const words = new LinkedWords($("text"), $("mirror"), $("translation"));
const names = new Intl.DisplayNames(["en"], { type: "language" });
const percent = (share) => `${Math.round(100 * share)}%`;

const { locked, extensions } = await client.get("playground/settings");
$("key-field").hidden = !locked;
$("file").accept = extensions.join();
const [{ pairs }, { models }] = await whenReady();
const panel = new AttentionPanel(client, models);

async function whenReady() {
  for (;;) {
    try {
      return await Promise.all([client.get("v1/languages"), client.get("v1/models")]);
    } catch (error) {
      $("status").textContent = error.message;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

function chosenPairs() {
  return pairs.filter(({ source }) => [source, "auto"].includes($("source").value));
}

function named(languages) {
  const choices = [...new Set(languages)].map((language) => [language, names.of(language)]);
  return choices.sort((a, b) => a[1].localeCompare(b[1]));
}

function offerTargets() {
  offer($("target"), named(chosenPairs().map(({ target }) => target)), $("target").value || "de");
}

function readRequest() {
  const [text, source, target] = ["text", "source", "target"].map((id) => $(id).value);
  return { text, source, target, beam_size: +$("beam").value || 1, alternatives: +$("count").value };
}

function list(id, items) {
  $(id).replaceChildren(
    ...items.map(({ text, message, confidence }) => {
      const item = Object.assign(document.createElement("li"), { textContent: text ?? message });
      if (text) item.dataset.confidence = percent(confidence);
      return item;
    }),
  );
}

function present(request, translation) {
  words.show(request.text, translation.text, translation.alignment ?? []);
  list("alternatives", translation.alternatives ?? []);
  list("warnings", translation.warnings ?? []);
  const translated = translation.models?.length > 0;
  const detected = translated && request.source === "auto" ? ` (${names.of(translation.source)})` : "";
  $("source").options[0].text = `Detect language${detected}`;
  $("translation").lang = request.target;
  $("translation").ariaBusy = "false";
  $("status").textContent = translated
    ? `Confidence ${percent(translation.confidence)} · ${translation.models.join(" → ")}`
    : "";
  if (translation.sentences) panel.show(request, translation);
  else panel.hide();
}

const translate = latestOnly(async (signal) => {
  const request = readRequest();
  const routes = chosenPairs().filter(({ target }) => target === request.target);
  const attention = request.text.length <= ATTENTION_UP_TO && routes.every((route) => panel.covers(route));
  const alignment = models.every(({ heads }) => heads > 0);
  const detailed = { ...request, alignment, attention };
  $("translation").ariaBusy = "true";
  try {
    if (request.text.length < STREAM_FROM) {
      present(request, await client.translate(detailed, signal));
    } else {
      $("translation").replaceChildren();
      present(request, await client.stream(detailed, signal, (text) => $("translation").append(text)));
    }
    showError(null);
  } catch (error) {
    if (!signal.aborted) present(request, { text: "" });
    throw error;
  }
});

async function translateFile() {
  const [file] = $("file").files;
  const { source, target, beam_size } = readRequest();
  const form = new FormData();
  for (const field of Object.entries({ file, source, target, beam_size })) form.append(...field);
  $("file").value = "";
  $("status").textContent = `Translating ${file.name}…`;
  try {
    const response = await client.post("v1/files", form);
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    download(await response.blob(), name);
    $("status").textContent = `Saved ${name}, with ${response.headers.get("Attendo-Warnings")} warnings`;
    showError(null);
  } catch (error) {
    $("status").textContent = "";
    showError(error);
  }
}

function copies(button, text) {
  const label = button.textContent;
  button.addEventListener("click", () => {
    // Unlike navigator.clipboard, this also works on a server that is reached by plain HTTP.
    const onCopy = (event) => {
      event.clipboardData.setData("text/plain", text());
      event.preventDefault();
    };
    document.addEventListener("copy", onCopy, { once: true });
    button.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    document.removeEventListener("copy", onCopy);
    setTimeout(() => (button.textContent = label), 1200);
  });
}

let typing;
for (const id of ["text", "beam", "count", "key"]) {
  $(id).addEventListener("input", () => {
    words.showSource($("text").value);
    clearTimeout(typing);
    typing = setTimeout(translate, TYPING_PAUSE_MS);
  });
}
$("source").addEventListener("change", () => (offerTargets(), translate()));
$("target").addEventListener("change", translate);
$("upload").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", translateFile);
copies($("copy"), () => $("translation").textContent);
copies($("curl"), () => client.curl(readRequest()));

offer($("source"), [["auto", "Detect language"], ...named(pairs.map(({ source }) => source))]);
offerTargets();
words.showSource($("text").value);
if (locked) $("status").textContent = "This server needs an API key.";
else translate();
