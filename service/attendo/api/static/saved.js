// What the browser keeps between visits. Where it may keep nothing, the page works all the same.

const PREFIX = "attendo.1."; // with the version of what is stored

function storage(kind) {
  return {
    get(name, otherwise) {
      try {
        return JSON.parse(window[kind].getItem(PREFIX + name)) ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    set(name, value) {
      try {
        window[kind].setItem(PREFIX + name, JSON.stringify(value));
      } catch {
        // It is full, or forbidden.
      }
    },
  };
}

export const saved = storage("localStorage");
export const savedInTab = storage("sessionStorage");
