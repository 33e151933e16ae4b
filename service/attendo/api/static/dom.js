// Small things that every part of the page does. Users' text only ever goes in as text.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** `choices` are [value, label] pairs. The selection stays if it is still among them. */
export function offer(select, choices, preferred = select.value) {
  select.replaceChildren(...choices.map(([value, label]) => new Option(label, value)));
  if (choices.some(([value]) => String(value) === preferred)) select.value = preferred;
}

/** Shows a sentence, and perhaps an `action` of [label, function]. With no notice, it clears. */
export function notify(place, notice) {
  if (!notice) return place.replaceChildren();
  if (!notice.action && place.textContent === notice.text) return; // or it would be read out again
  const box = element("p", { className: notice.failed ? "notice failed" : "notice" }, notice.text);
  if (notice.action) box.append(element("button", { onclick: notice.action[1] }, notice.action[0]));
  place.replaceChildren(box);
}

/** Scrolls `scroller` alone, never the page. `inset` is what sticky labels cover of it. */
export function reveal(target, scroller, inset = { top: 8, left: 0 }) {
  const [inner, outer] = [target, scroller].map((each) => each.getBoundingClientRect());
  const distance = (start, end, first, last) => Math.min(start - first, Math.max(0, end - last));
  scroller.scrollBy(
    distance(inner.left, inner.right, outer.left + inset.left, outer.left + scroller.clientWidth),
    distance(inner.top, inner.bottom, outer.top + inset.top, outer.top + scroller.clientHeight),
  );
}

/** Tells `point` where a mouse is, or where a finger last tapped, and null when the mouse leaves. */
export function followPointer(area, point) {
  area.addEventListener("pointermove", (event) => event.pointerType === "mouse" && point(event));
  area.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && point(null));
  area.addEventListener("click", point);
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function copyOnClick(button, text) {
  const label = button.lastElementChild;
  const usual = label.textContent;
  button.addEventListener("click", () => {
    // Unlike navigator.clipboard, this also works on a server that is reached by plain HTTP.
    const onCopy = (event) => {
      event.clipboardData.setData("text/plain", text());
      event.preventDefault();
    };
    document.addEventListener("copy", onCopy);
    label.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    document.removeEventListener("copy", onCopy);
    setTimeout(() => (label.textContent = usual), 1200);
  });
}
