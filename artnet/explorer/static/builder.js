// Point and click. The archived page runs no script, so this one listens to it from outside.
import { make } from "./elements.js";
import { empty, load, newKind, store, watch } from "./picks.js";

const byId = (id) => document.getElementById(id);
const squeeze = (text) => text.replace(/\s+/g, " ").trim();
const frame = byId("page");
const shape = frame.dataset.shape;

let work = load();
let isRecords = work.kinds.some((each) => each.shape === shape && each.isRecords)
  && !work.kinds.some((each) => each.shape === shape && !each.isRecords);
let url;
let pending = null;
let asking;
let typing;
let latest = Promise.resolve();

/** The kind that this page belongs to. It joins the work with its first pick. */
const kind = () => work.kinds.find((each) => each.shape === shape && each.isRecords === isRecords)
  ?? newKind(shape, isRecords);

function openPage(address) {
  url = address;
  pending = null;
  byId("address").textContent = url;
  const query = new URLSearchParams({ url, ...(byId("plain").checked ? { plain: 1 } : {}) });
  frame.contentWindow.location.replace(`/learn/archived?${query}`);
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
  const picked = new Set(kind().picks.filter((pick) => pick.url === url).map((pick) => pick.piece));
  pieces().forEach((piece, index) => {
    piece.classList.toggle("artnet-picked", picked.has(index));
    piece.classList.toggle("artnet-pending", piece === pending);
  });
}

function showChoices() {
  const { picks, name, listing } = kind();
  byId("picks").replaceChildren(...picks.map((pick) => {
    const remove = () => change({ picks: picks.filter((other) => other !== pick) });
    return make(
      "li",
      { title: pick.url },
      make("b", {}, isRecords ? `${pick.record}. ${pick.field}` : pick.field),
      make("span", { className: "example" }, pick.text || "(none here)"),
      make("button", { ariaLabel: `Remove ${pick.field}: ${pick.text}`, onclick: remove }, "×"),
    );
  }));
  if (document.activeElement !== byId("entity")) byId("entity").value = name;
  if (listing && ![...byId("listing").options].some((option) => option.value === listing)) {
    byId("listing").append(make("option", { value: listing }, `from ${listing}`));
  }
  byId("listing").value = listing;
  byId("records").checked = isRecords;
  byId("record").parentElement.hidden = !isRecords;
  byId("listing").parentElement.hidden = isRecords;
  byId("base-name").textContent = work.baseName ? `Adding to ${work.baseName}.` : "";
}

function tell(message, isWarning = false) {
  byId("status").textContent = message;
  byId("status").classList.toggle("warning", isWarning);
}

function cell({ texts: values, links }) {
  if (!values.length) return make("td", { className: "muted" }, "—");
  const texts = values.slice(0, 5).map((text) => (text.length > 90 ? `${text.slice(0, 90)}…` : text));
  const rest = values.length > 5 ? [make("small", {}, ` and ${values.length - 5} more`)] : [];
  const target = links.length ? [make("br"), make("small", {}, `→ ${links[0]}`)] : [];
  return make("td", {}, texts.join(" · "), ...rest, ...target);
}

function head({ field, type, can_link: canLink }, types) {
  const offered = types.filter((each) => canLink || each !== "link");
  const onchange = (event) => change({ types: { ...kind().types, [field]: event.target.value } });
  const options = offered.map((each) => make("option", { selected: each === type }, each));
  return make("th", {}, field, make("select", { ariaLabel: `Type of ${field}`, onchange }, ...options));
}

function rowsOf(page, columns) {
  const onclick = () => {
    openPage(page.url);
    frame.scrollIntoView({ block: "nearest" });
  };
  const opener = () => make("th", { scope: "row" }, make("button", { onclick }, page.label));
  if (page.nothing) {
    const why = make("td", { colSpan: columns.length }, `Gives nothing: ${page.nothing}`);
    return [make("tr", { className: "nothing" }, opener(), why)];
  }
  const rows = page.things.map((thing) => make("tr", {}, opener(), ...columns.map(({ field }) => cell(thing[field]))));
  for (const dropped of page.dropped) {
    rows[0].firstChild.append(make("br"), make("small", { className: "dropped" }, dropped));
  }
  return rows;
}

function showOutcome({ results, types, network }, kinds) {
  const result = results[kinds.findIndex((each) => each.shape === shape && each.isRecords === isRecords)];
  byId("network").textContent = network;
  byId("download").dataset.name = work.baseName ?? `${results[0].name}.yaml`;
  byId("kinds").textContent = results.map((each) => each.name).join(", ");
  byId("trial").closest("section").hidden = byId("site").hidden = !result;
  if (!result) return tell("");
  const heads = [make("th", {}, "Page"), ...result.columns.map((column) => head(column, types))];
  const rows = result.rows.flatMap((page) => rowsOf(page, result.columns));
  byId("trial").replaceChildren(make("thead", {}, make("tr", {}, ...heads)), make("tbody", {}, ...rows));
  byId("alike").textContent = result.alike > 1
    ? "Where they go wrong, open that page and pick the right values."
    : "The archive has no other page of this kind.";
  byId("entity").placeholder = result.name;
  tell(result.warnings.join("\n"), true);
}

/** Learn from the work. If the server refuses it, go back to the work as it was before. */
async function learn(before) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const outcome = byId("outcome");
  const kinds = work.kinds.filter((each) => each.picks.some((pick) => pick.text));
  if (!kinds.length) {
    outcome.hidden = true;
    return tell("");
  }
  outcome.ariaBusy = "true";
  tell("Learning…");
  try {
    const body = JSON.stringify({ kinds, base: work.base });
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("/learn/rules", { method: "POST", headers, body, signal });
    if (response.status === 400 && before) keep(before);
    if (!response.ok) throw new Error(await response.text());
    showOutcome(await response.json(), kinds);
    outcome.hidden = false;
  } catch (error) {
    if (signal.aborted) return;
    tell(error.message, true);
  }
  outcome.ariaBusy = "false";
}

function keep(changed) {
  store((work = changed));
  showChoices();
  highlight();
}

function changeWork(changed) {
  const before = work;
  keep(changed);
  latest = learn(before);
}

function change(changes) {
  const old = kind();
  const changed = { ...old, ...changes };
  const kinds = work.kinds.includes(old) ? work.kinds.map((each) => (each === old ? changed : each)) : [...work.kinds, changed];
  changeWork({ ...work, kinds });
}

/** Wait for the file that has all that was typed so far. */
async function currentFile() {
  const name = squeeze(byId("entity").value);
  if (kind().picks.length && name !== kind().name) change({ name });
  for (let awaited; awaited !== latest;) await (awaited = latest);
  return byId("network").textContent;
}

function refresh() {
  showChoices();
  highlight();
  latest = learn();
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
  const record = isRecords ? Number(byId("record").value) : 0;
  const pick = { url, field: squeeze(byId("field").value), text: squeeze(byId("text").value), record };
  if (from && pick.text) {
    Object.assign(pick, { element: Number(from.dataset.element), piece: pieces().indexOf(from) });
  }
  pending = null;
  byId("text").value = "";
  from?.focus({ preventScroll: true });
  const isReplaced = (old) => event.submitter?.id === "replace"
    && old.url === url && old.field === pick.field && old.record === record;
  change({ picks: [...kind().picks.filter((old) => !isReplaced(old)), pick] });
});
// Not on "change": that comes as the mouse goes down on Download, and would move it away.
byId("entity").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(currentFile, 1000);
});
byId("listing").addEventListener("change", () => change({ listing: byId("listing").value }));
byId("site").addEventListener("submit", (event) => event.preventDefault());
byId("plain").addEventListener("change", () => openPage(url));
byId("records").addEventListener("change", () => {
  isRecords = byId("records").checked;
  refresh();
});
byId("further").addEventListener("submit", (event) => {
  event.preventDefault();
  change({ shown: [...kind().shown, byId("further-url").value.trim()] });
  byId("further-url").value = "";
});
byId("base").addEventListener("change", async ({ target: { files: [file] } }) => {
  if (file) changeWork({ ...work, base: await file.text(), baseName: file.name });
});
byId("reset").addEventListener("click", () => confirm("Forget all picks?") && changeWork(empty()));
byId("download").addEventListener("click", async (event) => {
  event.preventDefault();
  const href = URL.createObjectURL(new Blob([await currentFile()], { type: "application/yaml" }));
  make("a", { href, download: byId("download").dataset.name }).click();
});
byId("save")?.addEventListener("click", async () => {
  const response = await fetch("/run/save", { method: "POST", body: await currentFile() });
  byId("saved").textContent = await response.text();
});
watch(() => {
  work = load();
  refresh();
});

openPage(frame.dataset.url);
refresh();
