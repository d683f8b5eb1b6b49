// What every page gains from scripts. All of them but point and click work without.
import { make } from "./elements.js";
import { followCrawl } from "./live.js";

function suggestWhileTyping(input, list) {
  let asking;
  let chosen = -1;

  function show(suggestions) {
    list.replaceChildren(...suggestions.map(({ label, note, href }, index) => {
      const properties = { href, id: `suggestion-${index}`, role: "option", tabIndex: -1 };
      const link = make("a", properties, label, make("small", { className: "example" }, note));
      return make("li", { role: "none" }, link);
    }));
    list.hidden = !suggestions.length;
    input.ariaExpanded = String(!list.hidden);
    choose(-1);
  }

  function choose(index) {
    chosen = index;
    list.querySelectorAll("a").forEach((link, n) => (link.ariaSelected = String(n === index)));
    input.setAttribute("aria-activedescendant", index < 0 ? "" : `suggestion-${index}`);
  }

  function close() {
    asking?.abort();
    show([]);
  }

  input.addEventListener("input", async () => {
    asking?.abort();
    asking = new AbortController();
    try {
      const query = new URLSearchParams({ q: input.value });
      show(await (await fetch(`/suggest?${query}`, { signal: asking.signal })).json());
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = list.children.length + 1; // The typed text is one of them.
    if (step) choose(((chosen + 1 + step + stops) % stops) - 1);
    else if (event.key === "Enter" && chosen >= 0) list.querySelectorAll("a")[chosen].click();
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // Else blur comes first.
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.closest("input, textarea, select, .code")) {
      event.preventDefault();
      input.select();
      input.focus();
    }
  });
}

function unfoldTarget() {
  document.querySelector(":target details")?.setAttribute("open", "");
}

suggestWhileTyping(document.querySelector("#q"), document.querySelector("#suggestions"));
addEventListener("hashchange", unfoldTarget);
followCrawl();
