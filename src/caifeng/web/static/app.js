// What every page does. Each behaviour is asked for by a data attribute.

const TYPING = "input, textarea, select, [contenteditable]";
const HIDDEN_POLL_MS = 30_000;

export function notice(text) {
  const line = Object.assign(document.createElement("p"), { className: "notice bad passing", textContent: text });
  document.querySelector("#notices .passing")?.remove();
  document.querySelector("#notices").append(line);
  setTimeout(() => line.remove(), 10_000);
}

function moveAmongRows(step) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const next = rows[rows.indexOf(document.activeElement.closest("[data-row]")) + step];
  next?.querySelector("a[href]")?.focus();
}

const KEYS = {
  "/": () => (document.querySelector("main [type=search]") ?? document.querySelector("[type=search]"))?.focus(),
  "?": () => document.querySelector("#keys")?.showModal(),
  j: () => moveAmongRows(1),
  k: () => moveAmongRows(-1),
};

document.addEventListener("keydown", (event) => {
  const isBusy = event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.target.closest(TYPING);
  if (isBusy || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
});

function copy(button) {
  document.querySelector(button.dataset.copy).select();
  document.execCommand("copy"); // the clipboard API is missing on an office's plain http
  button.textContent = button.dataset.copied;
}

document.addEventListener("click", ({ target }) => {
  const expander = target.closest("[data-expands]");
  expander?.setAttribute("aria-expanded", expander.getAttribute("aria-expanded") !== "true");
  if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
  for (const menu of document.querySelectorAll("details.dropdown[open]")) menu.open = menu.contains(target);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-select-all]")) {
    for (const box of document.getElementsByName(target.dataset.selectAll)) box.checked = target.checked;
  }
  if (target.closest("[data-submits]")) target.form.requestSubmit();
});

const lastPolls = new Map();
document.addEventListener("htmx:beforeRequest", (event) => {
  if (!document.hidden) return;
  const path = event.detail.pathInfo.requestPath;
  if (Date.now() - (lastPolls.get(path) ?? 0) < HIDDEN_POLL_MS) event.preventDefault();
  else lastPolls.set(path, Date.now());
});

document.addEventListener("htmx:sendError", () => notice(document.body.dataset.offline));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  notice(xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") ? xhr.responseText : `${xhr.status} ${xhr.statusText}`);
});

// On a phone, the open tab may lie beyond the edge.
const openTab = document.querySelector(".tabs [aria-current]");
openTab?.parentElement.scrollTo({ left: openTab.offsetLeft - innerWidth / 2 });

// A rejected form opens at what must change.
const rejected = document.querySelector("[aria-invalid=true]");
rejected?.closest("details")?.setAttribute("open", "");
rejected?.focus();
