// The SPARQL editor. Without scripts, the form and its text area work by themselves.
import * as cm from "./codemirror.js";
import { make } from "./elements.js";

const KEYWORDS = `SELECT DISTINCT WHERE OPTIONAL FILTER UNION MINUS BIND VALUES GRAPH GROUP ORDER
  HAVING LIMIT OFFSET CONSTRUCT DESCRIBE COUNT SAMPLE GROUP_CONCAT CONTAINS REGEX LANG`.split(/\s+/);
const LONGEST_ADDRESS = 6000;

const form = document.querySelector("#editor");
const area = form.elements.query;
const sure = form.elements.guessed;
const outcome = document.querySelector(".outcome");
const stop = document.querySelector("#stop");
let answered = area.defaultValue; // The text that the shown result belongs to.
let running;
let terms;

const theme = cm.EditorView.theme({
  "&": { font: "0.85rem/1.55 var(--mono)", maxHeight: "60vh" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit" },
  ".cm-content, .cm-gutter": { minHeight: "15rem", caretColor: "var(--ink)" },
  ".cm-content": { padding: "0.7rem 0" },
  ".cm-gutters": { border: 0, padding: "0 0.3rem", background: "none", color: "var(--muted)" },
  ".cm-tooltip": { border: "1px solid var(--edge)", background: "var(--card)" },
  ".cm-tooltip.cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--wash)", color: "inherit" },
});
const colours = cm.HighlightStyle.define([
  { tag: [cm.tags.keyword, cm.tags.standard(cm.tags.variableName)], fontWeight: 600 },
  { tag: cm.tags.atom, color: "var(--accent)" },
  { tag: [cm.tags.string, cm.tags.number], color: "var(--warm)" },
  { tag: [cm.tags.comment, cm.tags.meta], color: "var(--muted)" },
]);

async function complete(context) {
  const word = context.matchBefore(/[?$<]?[\w:/#.-]*\w?/);
  if (word.from === word.to && !context.explicit) return null;
  const text = context.state.doc.toString();
  const options = (labels, detail) => labels.map((label) => ({ label, detail }));
  if (/^[?$]/.test(word.text)) {
    const others = text.slice(0, word.from) + text.slice(word.to);
    return { from: word.from, options: options([...new Set(others.match(/[?$]\w+/g))]) };
  }
  // A lone "a" is a keyword, and a lone full stop ends a triple.
  if (/^(a|[\d.]+)$/.test(word.text) || /["']/.test(text[word.from - 1])) return null;
  terms ??= fetch("/query/terms").then((response) => response.json()).catch(() => (terms = undefined));
  const { classes = [], predicates = [] } = (await terms) ?? {};
  const wantsClass = /\b(a|rdf:type)\s+$/.test(text.slice(0, word.from));
  const others = wantsClass ? [] : [...options(predicates, "predicate"), ...options(KEYWORDS)];
  return { from: word.from, options: [...others, ...options(classes, "class")] };
}

// In a shadow root CodeMirror needs no inline styles, which the page's policy forbids.
const host = make("div", { className: "code" });
const wasTyping = document.activeElement === area; // On a slow link, before this script arrived.
area.after(host);
area.hidden = true;
const editor = new cm.EditorView({
  doc: area.value,
  parent: host.attachShadow({ mode: "open" }),
  extensions: [
    cm.keymap.of([
      { key: "Mod-Enter", run: () => (form.requestSubmit(), true) },
      ...cm.defaultKeymap,
      ...cm.historyKeymap,
    ]),
    cm.history(),
    cm.lineNumbers(),
    cm.bracketMatching(),
    cm.StreamLanguage.define(cm.sparql),
    cm.syntaxHighlighting(colours),
    cm.autocompletion({ override: [complete], icons: false }),
    cm.EditorView.contentAttributes.of({ "aria-label": "Query" }),
    cm.EditorView.updateListener.of((update) => update.docChanged && markStale()),
    theme,
  ],
});

if (wasTyping) editor.focus();

function markStale() {
  const stale = editor.state.doc.toString() !== answered && outcome.childElementCount > 0;
  outcome.classList.toggle("stale", stale);
  document.querySelector("#stale").hidden = !stale;
}

function show({ text, html }) {
  answered = text;
  outcome.innerHTML = html; // Rendered by the server, in which crawled text is escaped.
  markStale();
}

function restore(state) {
  running?.abort();
  editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: state.text } });
  sure.checked = state.sure;
  show(state);
}

const notice = (text) => make("p", { className: "notice", role: "alert" }, text).outerHTML;

async function run() {
  running?.abort();
  const mine = (running = new AbortController());
  const text = editor.state.doc.toString();
  const body = new URLSearchParams({ query: text, ...(sure.checked && { guessed: "no" }) });
  stop.hidden = false;
  outcome.ariaBusy = "true";
  try {
    const headers = { Accept: "text/html" };
    const response = await fetch("/query", { method: "POST", body, headers, signal: mine.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const behind = page.querySelector("main > .notice")?.outerHTML ?? "";
    const result = page.querySelector(".outcome");
    const state = { text, sure: sure.checked, html: result ? behind + result.innerHTML : notice(page.querySelector("main").innerText) };
    // A short query goes into the address, so that it can be bookmarked.
    history.pushState(state, "", `${body}`.length < LONGEST_ADDRESS ? `/query?${body}` : "/query");
    document.querySelector(".editor aside [aria-current]")?.removeAttribute("aria-current");
    show(state);
  } catch (error) {
    if (error.name !== "AbortError") show({ text, html: notice("The explorer does not answer.") });
  } finally {
    if (running === mine) {
      stop.hidden = true;
      outcome.ariaBusy = "false";
    }
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
stop.addEventListener("click", () => {
  running.abort();
  show({ text: editor.state.doc.toString(), html: notice("The query was stopped.") });
});
addEventListener("popstate", (event) => event.state && restore(event.state));
if (history.state && !location.search) restore(history.state);
else history.replaceState({ text: answered, sure: sure.checked, html: outcome.innerHTML }, "");
markStale();
