// The editor of a draft. What has been typed and not saved is never left without asking.

document.addEventListener("input", ({ target }) => target.closest("[data-guarded]")?.setAttribute("data-unsaved", ""));
addEventListener("beforeunload", (event) => document.querySelector("[data-unsaved]") && event.preventDefault());

document.addEventListener("click", ({ target }) => {
  const slot = target.closest("[data-closes]")?.closest(".slot");
  slot?.replaceChildren();
  slot?.closest("li").querySelector("button").focus();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.matches(".slot")) target.querySelector("[aria-invalid=true], [name=title]")?.focus();
});

document.addEventListener("errand-done", () => document.querySelector("#paste")?.reset());

// A tick that wasn't saved must not look as if it were.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (!successful && elt.matches(".item > [type=checkbox]")) elt.checked = !elt.checked;
});
