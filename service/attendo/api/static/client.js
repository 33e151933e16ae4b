// Talks to the server. Every URL is relative, so the page works behind a path prefix.

export class Client {
  constructor(readKey) {
    this.readKey = readKey;
  }

  async get(path) {
    return (await checked(fetch(path))).json();
  }

  post(path, body, signal) {
    const isForm = body instanceof FormData;
    const headers = isForm ? {} : { "Content-Type": "application/json" };
    if (this.readKey()) headers.Authorization = `Bearer ${this.readKey()}`;
    return checked(
      fetch(path, { method: "POST", headers, signal, body: isForm ? body : JSON.stringify(body) }),
    );
  }

  async translate(request, signal) {
    return (await (await this.post("v1/translate", request, signal)).json()).translations[0];
  }

  /** Gives each sentence to `onSentence` as it arrives, and returns the whole translation. */
  async stream(request, signal, onSentence) {
    const response = await this.post("v1/translate/stream", request, signal);
    for await (const [name, data] of events(response)) {
      if (name === "sentence") onSentence(data.text);
      if (name === "translation") return data;
      if (name === "error") throw new Error(data.detail);
    }
    throw new Error("The connection ended before the translation did.");
  }

  /** The key is named, not copied, so the command is safe to share. */
  curl(request) {
    const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
    return [
      `curl ${quote(new URL("v1/translate", location.href).href)}`,
      `-H 'Content-Type: application/json'`,
      ...(this.readKey() ? [`-H "Authorization: Bearer $ATTENDO_KEY"`] : []),
      `-d ${quote(JSON.stringify(request))}`,
    ].join(" \\\n  ");
  }
}

async function checked(pending) {
  const response = await pending.catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let waiting = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const messages = (waiting + chunk.value).split("\n\n");
    waiting = messages.pop();
    for (const message of messages) {
      const [name, data] = message.split("\n").map((line) => line.slice(line.indexOf(" ") + 1));
      yield [name, JSON.parse(data)];
    }
  }
}
