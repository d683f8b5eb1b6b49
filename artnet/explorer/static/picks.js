// The piece of work: every kind's picks and choices. The browser keeps it, for all its tabs.
const KEY = "workbench";

export const empty = () => ({ kinds: [], base: null, baseName: null });

export function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? empty();
  } catch {
    return empty();
  }
}

export const store = (work) => localStorage.setItem(KEY, JSON.stringify(work));

/** Call back when another tab has changed the work. */
export function watch(callback) {
  addEventListener("storage", (event) => event.key === KEY && callback());
}

export const newKind = (shape, isRecords) => (
  { shape, isRecords, picks: [], name: "", listing: "", types: {}, shown: [] }
);
