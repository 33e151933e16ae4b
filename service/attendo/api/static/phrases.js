// Says in plain words what the API says in its own.

import { Failure, UNREACHABLE } from "./client.js";
import { element } from "./dom.js";
import { AUTO } from "./server.js";

const ENGLISH_NAMES = new Intl.DisplayNames(["en"], { type: "language" });

export const nameOf = (language) =>
  language === AUTO ? "Detect language" : ENGLISH_NAMES.of(language);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function downloading(source, target) {
  const pair = source === AUTO ? nameOf(target) : `${nameOf(source)} to ${nameOf(target)}`;
  return `Downloading the model for ${pair}. This happens only once.`;
}

/** Pairs of a pattern for the server's message, and what to say instead. */
const REWORDINGS = [
  // "Text 1 appears to be in Japanese. The pair ja-de is not served. …"
  [
    /^Text \d+ appears to be in (.+?)\. .*/s,
    "This looks like $1, which this server cannot translate into the language that you chose. If it is not $1, pick its language from the list.",
  ],
  [
    /^(The pair \S+ is not served|No served model translates).*/s,
    "This server does not translate between these languages.",
  ],
  // "The glossary has terms for en-de, en-fr, not for en-ro."
  [/^The glossary has terms for .*/s, "The glossary has no terms for these two languages."],
  // "… has the byte 0xE9. Save it as UTF-8, or name its encoding, as in --encoding windows-1252."
  [/\. [^.]*--encoding.*/s, ". Save it as UTF-8, and try again."],
];

export function explain(error) {
  if (!(error instanceof Failure)) {
    reportError(error);
    return "Something went wrong in this page. Reload it to try again.";
  }
  const { status, message, passes, retryAfter } = error;
  if (status === UNREACHABLE) return "The server cannot be reached. Trying again…";
  if (passes)
    return status === 429
      ? "The server is busy. Trying again…"
      : "The server is not ready. Trying again…";
  if (status === 401)
    return "This server needs a valid API key. Enter yours at the top of the page.";
  if (status === 429 && retryAfter) return `Your quota is used up. ${message}`;
  if (status === 500) return "The server failed. Its log has the cause.";
  if (!message)
    return status === 413
      ? "This is too large for the server."
      : `The server answered with error ${status}.`;
  return REWORDINGS.reduce((text, [pattern, instead]) => text.replace(pattern, instead), message);
}

/** A warning's message, without the quotation that ends it or advice for programs. */
export function reasonOf({ message }) {
  return message.split(": “")[0].replace(/\. Name it in 'source'|\.$/, "") + ".";
}

/** The content of an element that shows a sentence and what is wrong with it. */
export function warningParts(sentence, reason) {
  return [element("bdi", {}, sentence), element("span", { className: "reason" }, reason)];
}
