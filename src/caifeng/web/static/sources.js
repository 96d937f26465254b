// Ticking rows, and keeping a page steady while it polls.

function countTicks() {
  for (const form of document.querySelectorAll("[data-ticks]")) {
    const boxes = [...document.getElementsByName(form.dataset.ticks)];
    const ticked = boxes.filter((box) => box.checked).length;
    const [label, all] = ["[data-ticked]", "[data-select-all]"].map((selector) => form.querySelector(selector));
    const count = form.querySelector("[data-total]:checked")?.dataset.total ?? ticked;
    if (label) label.textContent = label.dataset.ticked.replace("#", count);
    if (all) Object.assign(all, { checked: ticked > 0 && ticked === boxes.length, indeterminate: ticked > 0 && ticked < boxes.length });
  }
}

document.addEventListener("change", countTicks);
window.addEventListener("pageshow", countTicks);
countTicks();

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-tick-working]")) return;
  for (const box of document.getElementsByName("probe")) {
    box.checked = document.getElementById(`probe-${box.value}`).dataset.state === "working";
  }
  countTicks();
});

// Enter in a field presses that field's own button, or none.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("[data-ticks] input")) return;
  event.preventDefault();
  const act = event.target.dataset.enter;
  if (act) event.target.form.querySelector(`[name=act][value=${act}]`).click();
});

// A part that hasn't changed is left alone, with its focus, its ticks and any click that has begun.
const shown = new Map([...document.querySelectorAll("[hx-swap-oob]")].map((part) => [part.id, part.innerHTML]));
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const { id, innerHTML } = detail.fragment.firstElementChild;
  if (id !== "poll" && shown.get(id) === innerHTML) detail.shouldSwap = false;
  shown.set(id, innerHTML);
});

document.addEventListener("htmx:afterRequest", () => {
  for (const finding of document.querySelectorAll(".source-finding:not([data-name=''])")) {
    finding.parentElement.querySelector("[name^=name-]").placeholder = finding.dataset.name;
  }
});
