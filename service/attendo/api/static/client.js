// Talks to the server. Every URL is relative, so the page works behind a path prefix.

import { pause } from "./tasks.js";

export const UNREACHABLE = 0;
const RETRY_SECONDS = 1;
const LONGEST_WAIT_SECONDS = 120;

export class Failure extends Error {
  /** With `retryAfter`, in seconds, the same request may work later. */
  constructor(status, detail = "", retryAfter = null) {
    super(detail);
    this.status = status;
    this.retryAfter = retryAfter;
    this.passes = retryAfter !== null && retryAfter <= LONGEST_WAIT_SECONDS;
  }
}

const unreachable = () => new Failure(UNREACHABLE, "", RETRY_SECONDS);

function lostConnection(error) {
  throw error.name === "AbortError" ? error : unreachable();
}

/** Repeats `work` while it fails for a passing reason, such as a restart, of which it tells `onWait`. */
export async function persist(work, signal, onWait) {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!error.passes) throw error;
      signal?.throwIfAborted();
      onWait(error);
      await pause(1000 * error.retryAfter, signal);
    }
  }
}

export class Client {
  key = "";

  /** `body` is a form, or else is sent as JSON. With one, the method is POST. */
  async send(path, { body, signal, method = body ? "POST" : "GET" } = {}) {
    const headers = {};
    // No key has other characters, and fetch would refuse them.
    if (/^[!-~]+$/.test(this.key)) headers.Authorization = `Bearer ${this.key}`;
    if (body && !(body instanceof FormData)) {
      headers["Content-Type"] = "application/json";
      body = JSON.stringify(body);
    }
    const response = await fetch(path, { method, headers, body, signal }).catch(lostConnection);
    if (response.ok) return response;
    const { detail } = await response.json().catch(() => ({}));
    if (!detail && response.status >= 502) throw unreachable(); // a proxy answered in its place
    throw new Failure(response.status, detail, +response.headers.get("Retry-After") || null);
  }

  async json(path, options) {
    const answer = await (await this.send(path, options)).json().catch(lostConnection);
    options?.signal?.throwIfAborted();
    return answer;
  }

  /** Gives [content, name]. */
  async file(path) {
    const response = await this.send(path);
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    return [await response.blob().catch(lostConnection), name];
  }

  /** For `v1/translate` and `v1/score`, with one text. */
  async translation(path, body, signal) {
    return (await this.json(path, { body, signal })).translations[0];
  }

  /** Returns the data of the event named `last`, and gives that of those before it to `onData`. */
  async stream(path, options, last, onData) {
    for await (const [name, data] of events(await this.send(path, options))) {
      options.signal.throwIfAborted();
      if (name === last) return data;
      if (name === "error")
        throw [499, 503].includes(data.status)
          ? unreachable()
          : new Failure(data.status, data.detail);
      onData(data);
    }
    throw unreachable();
  }

  /** The key is named, not copied, so the command is safe to share. */
  curl(request) {
    const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
    return [
      `curl ${quote(new URL("v1/translate", location.href).href)}`,
      `-H 'Content-Type: application/json'`,
      ...(this.key ? [`-H "Authorization: Bearer $ATTENDO_KEY"`] : []),
      `-d ${quote(JSON.stringify(request))}`,
    ].join(" \\\n  ");
  }
}

/** Leaves out the fields that are undefined, as JSON does. */
export function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields))
    if (value !== undefined) data.append(name, value);
  return data;
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let lines = [""];
  for (let chunk; !(chunk = await reader.read().catch(lostConnection)).done;) {
    const [rest, ...more] = chunk.value.split("\n"); // only what is new, since a line may be a whole file
    lines = [...lines.slice(0, -1), lines.at(-1) + rest, ...more];
    while (lines.length > 3) {
      const [name, data] = lines.splice(0, 3).map((line) => line.slice(line.indexOf(" ") + 1));
      yield [name, JSON.parse(data)];
    }
  }
}
