// The forms of alerts, channels and briefings.

// `data-when="name=a b"` shows a part only while the field `name` is a or b; `data-unless` is the reverse.
function holds(part, condition) {
  const [name, values] = condition.split("=");
  return new FormData(part.closest("form")).getAll(name).some((value) => values.split(" ").includes(value));
}

function refresh() {
  for (const part of document.querySelectorAll("[data-when]")) part.hidden = !holds(part, part.dataset.when);
  for (const part of document.querySelectorAll("[data-unless]")) part.hidden = holds(part, part.dataset.unless);
  for (const line of document.querySelectorAll("[data-picked]")) {
    const names = [...line.closest("details").querySelectorAll("label:has(:checked)")].map((label) => label.textContent.trim());
    line.textContent = names.join(" · ") || line.dataset.picked;
    line.classList.toggle("muted", !names.length);
  }
}

document.addEventListener("change", refresh);
addEventListener("pageshow", refresh);
refresh();

// A saved view has filled in the scope.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "scope") return;
  refresh();
  target.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-narrows]")) return;
  for (const label of target.closest("details").querySelectorAll(".choices label")) {
    label.parentElement.hidden = !label.textContent.toLowerCase().includes(target.value.trim().toLowerCase());
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-narrows]")) event.preventDefault();
});
