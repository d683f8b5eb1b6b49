// Keeps the parts of a page that are marked data-live in step with a running crawl.
import { make } from "./elements.js";

const POLL_MS = 1500;
const PATIENCE_MS = 20000;

const liveParts = (root) => [...root.querySelectorAll("[data-live]")];

/** Change only the nodes that differ, so that focus, selection and scrolling stay. */
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  morphChildren(old, fresh);
}

/** A row is known by its data-key, so that it is kept when others appear before it. */
function morphChildren(old, fresh) {
  const key = (node) => node.dataset?.key ?? node.dataset?.live;
  const wanted = [...fresh.childNodes];
  const keys = new Set(wanted.map(key));
  const keyed = new Map([...old.children].filter(key).map((child) => [key(child), child]));
  let next = old.firstChild;
  for (const child of wanted) {
    while (next && key(child) && (!key(next) ? keyed.has(key(child)) : !keys.has(key(next)))) {
      [next] = [next.nextSibling, next.remove()];
    }
    const twin = key(child) ? keyed.get(key(child)) : next && !key(next) ? next : undefined;
    if (twin && twin === next) next = next.nextSibling;
    else if (twin && old.moveBefore) old.moveBefore(twin, next);
    else old.insertBefore(twin ?? child, next);
    if (twin) morph(twin, child);
  }
  while (next) [next] = [next.nextSibling, next.remove()];
}

async function refresh() {
  const options = { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(PATIENCE_MS) };
  const response = await fetch(location.href, options);
  if (!response.ok) throw new Error(`it answers ${response.status}`);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const [shown, parts] = [document, fresh].map(liveParts);
  const names = (each) => each.map((part) => part.dataset.live).join();
  if (names(shown) === names(parts)) return shown.forEach((part, n) => morph(part, parts[n]));
  document.title = fresh.title;
  morph(document.querySelector("main"), fresh.querySelector("main"));
}

export async function followCrawl() {
  if (!liveParts(document).length) return;
  const lost = make("p", { id: "lost", className: "notice error", role: "alert", hidden: true });
  document.querySelector("main").before(lost);
  for (let heard = new Date(); ; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    try {
      await refresh();
      [heard, lost.hidden] = [new Date(), true];
    } catch {
      const text = `The connection is lost. These figures are from ${heard.toLocaleTimeString()}.`;
      if (lost.hidden) [lost.textContent, lost.hidden] = [text, false];
    }
  }
}
