// Point and click. The archived page runs no script, so this one listens to it from outside.
import { make } from "./elements.js";

const byId = (id) => document.getElementById(id);
const squeeze = (text) => text.replace(/\s+/g, " ").trim();
const frame = byId("page");
const storageKey = `picks ${frame.dataset.url}`;

let picks = JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");
let url;
let pending = null;
let asking;

function openPage(address) {
  url = address;
  pending = null;
  byId("address").textContent = url;
  frame.contentWindow.location.replace(`/learn/archived?${new URLSearchParams({ url })}`);
}

const pieces = () => [...frame.contentDocument.querySelectorAll("x-value")];

function point(piece) {
  const selected = squeeze(frame.contentDocument.getSelection().toString());
  pending = piece;
  byId("text").value = selected || piece.dataset.text || squeeze(piece.textContent);
  byId("field").focus();
  byId("field").select();
  highlight();
}

function highlight() {
  const picked = new Set(picks.filter((pick) => pick.url === url).map((pick) => pick.piece));
  pieces().forEach((piece, index) => {
    piece.classList.toggle("artnet-picked", picked.has(index));
    piece.classList.toggle("artnet-pending", piece === pending);
  });
}

function listPicks() {
  byId("picks").replaceChildren(...picks.map((pick) => {
    const remove = () => change(picks.filter((other) => other !== pick));
    return make(
      "li",
      { title: pick.url },
      make("b", {}, pick.field),
      make("span", { className: "example" }, pick.text || "(none here)"),
      make("button", { ariaLabel: `Remove ${pick.field}: ${pick.text}`, onclick: remove }, "×"),
    );
  }));
}

function tell(message, isWarning = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("warning", isWarning);
}

function cell(values) {
  if (!values.length) return make("td", { className: "muted" }, "—");
  const texts = values.slice(0, 5).map((text) => (text.length > 90 ? `${text.slice(0, 90)}…` : text));
  const rest = values.length > 5 ? [make("small", {}, ` and ${values.length - 5} more`)] : [];
  return make("td", {}, texts.join(" · "), ...rest);
}

function showOutcome({ entity, fields, pages, alike, misses, network }) {
  const heads = ["Page", ...fields].map((name) => make("th", {}, name));
  const rows = pages.map((page) => {
    const onclick = () => {
      openPage(page.url);
      frame.scrollIntoView({ block: "nearest" });
    };
    const opener = make("th", { scope: "row" }, make("button", { onclick }, page.label));
    return make("tr", {}, opener, ...fields.map((field) => cell(page.values[field])));
  });
  byId("trial").replaceChildren(make("thead", {}, make("tr", {}, ...heads)), make("tbody", {}, ...rows));
  byId("alike").textContent = alike
    ? "Where they go wrong, open that page and pick the right values."
    : "The archive has no other page of this kind.";
  byId("entity").placeholder = entity;
  byId("network").textContent = network;
  const link = byId("download");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([network], { type: "application/yaml" }));
  link.download = `${entity}.yaml`;
  tell(misses.join("\n"), true);
}

async function learn() {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const outcome = byId("outcome");
  if (!picks.length) {
    outcome.hidden = true;
    return tell("");
  }
  outcome.ariaBusy = "true";
  tell("Learning…");
  try {
    const body = JSON.stringify({ picks, entity: byId("entity").value, listing: byId("listing").value });
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("/learn/rules", { method: "POST", headers, body, signal });
    if (!response.ok) throw new Error(await response.text());
    showOutcome(await response.json());
    outcome.hidden = false;
  } catch (error) {
    if (signal.aborted) return;
    outcome.hidden = true;
    tell(error.message, true);
  }
  outcome.ariaBusy = "false";
}

function change(changed) {
  picks = changed;
  sessionStorage.setItem(storageKey, JSON.stringify(picks));
  listPicks();
  highlight();
  learn();
}

frame.addEventListener("load", () => {
  const page = frame.contentDocument;
  page?.addEventListener("click", (event) => {
    const selection = page.getSelection();
    const start = selection.isCollapsed ? event.target : selection.anchorNode.parentElement;
    const piece = start.closest("x-value");
    if (piece) point(piece);
  });
  page?.addEventListener("keydown", (event) => {
    if (["Enter", " "].includes(event.key) && event.target.matches("x-value")) {
      event.preventDefault();
      point(event.target);
    }
  });
  if (page) highlight();
});

byId("pick").addEventListener("submit", (event) => {
  event.preventDefault();
  const from = pending;
  const pick = { url, field: squeeze(byId("field").value), text: squeeze(byId("text").value) };
  if (from && pick.text) {
    Object.assign(pick, { element: Number(from.dataset.element), piece: pieces().indexOf(from) });
  }
  pending = null;
  byId("text").value = "";
  from?.focus({ preventScroll: true });
  change([...picks, pick]);
});
byId("site").addEventListener("change", learn);
byId("site").addEventListener("submit", (event) => event.preventDefault());

openPage(frame.dataset.url);
change(picks);
