// Work that takes a while, and may be overtaken.

export function pause(milliseconds, signal) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds)).then(() =>
    signal?.throwIfAborted(),
  );
}

/** Runs one piece of work at a time. Starting another cancels it, and it then fails silently. */
export class Latest {
  cancel() {
    this.controller?.abort();
  }

  async run(work, onFailure) {
    this.cancel();
    const { signal } = (this.controller = new AbortController());
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) onFailure(error);
    }
  }
}

/** Runs each piece of work once those before it have ended. */
export class Queue {
  last = Promise.resolve();

  run(work) {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }
}
