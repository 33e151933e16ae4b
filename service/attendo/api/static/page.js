// Small things that every part of the page does.

export const $ = (id) => document.getElementById(id);

/** `choices` are [value, label] pairs. The selection stays if it is still among them. */
export function offer(select, choices, preferred = select.value) {
  select.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
  if (choices.some(([value]) => String(value) === preferred)) select.value = preferred;
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function showError(error) {
  if (error?.name === "AbortError") return;
  $("error").hidden = !error;
  $("error").textContent = error?.message ?? "";
}

/** Each call cancels the one before it. */
export function latestOnly(work) {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return work(controller.signal).catch(showError);
  };
}
