// Ticks that last from page to page of a list, and a record's fields tied to their evidence.

const all = (selector) => [...document.querySelectorAll(selector)];

function keepTicks(form) {
  const key = `ticks?${form.dataset.list}`;
  const boxes = all("[name=record][form=bulk]");
  const hasActed = document.querySelector("#notices .good"); // a refused or cancelled act keeps them
  const ticked = new Set(hasActed ? [] : JSON.parse(sessionStorage.getItem(key)));
  const label = form.querySelector("[data-ticked]");

  function show() {
    for (const box of boxes) box.checked = ticked.has(box.value);
    document.querySelector("[data-select-all]").checked = boxes.every((box) => box.checked);
    label.textContent = label.dataset.ticked.replace("#", ticked.size);
    form.classList.toggle("in-use", ticked.size > 0);
    sessionStorage.setItem(key, JSON.stringify([...ticked]));
  }

  // On the window, so that "select all" has ticked the boxes by now.
  window.addEventListener("change", ({ target }) => {
    if (!target.matches("[name=record], [data-select-all]")) return;
    for (const box of boxes) box.checked ? ticked.add(box.value) : ticked.delete(box.value);
    form.elements.everything.checked = false;
    show();
  });
  form.querySelector("[data-untick]").addEventListener("click", () => {
    ticked.clear();
    form.elements.everything.checked = false;
    show();
  });
  form.addEventListener("formdata", ({ formData }) => {
    formData.delete("record");
    for (const id of ticked) formData.append("record", id);
  });
  show();
}

function light(numbers) {
  for (const element of all(".lit")) element.classList.remove("lit");
  for (const number of numbers) {
    for (const element of all(`[data-for~="${number}"], .value[data-value="${number}"]`)) element.classList.add("lit");
  }
}

function follow({ target }) {
  const value = target.closest(".value");
  light(value ? [value.dataset.value] : (target.closest(".evidence")?.dataset.for.split(" ") ?? []));
}

function cancel(form) {
  const edit = form.parentElement.querySelector(".edit");
  form.remove();
  edit.focus();
}

function cameFromList() {
  return document.referrer.startsWith(`${location.origin}/`) && /^\/records\/((calendar|venues|trash)\/)?$/.test(new URL(document.referrer).pathname);
}

all("form[data-list]").forEach(keepTicks);
for (const tab of all(".tabs [aria-current]")) tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 2; // on a phone
document.addEventListener("pointerover", follow);
document.addEventListener("focusin", follow);
document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.closest("[data-cancel]")) cancel(target.closest("form"));
  if (target.closest("[data-show]")) document.querySelector("[data-for].lit")?.scrollIntoView({ block: "center", behavior: "smooth" });
  if (target.closest("[data-back]") && cameFromList()) {
    event.preventDefault();
    location.assign(document.referrer);
  }
});
document.addEventListener("keydown", ({ key, isComposing, target }) => {
  const form = target.closest("[data-correction]");
  if (form && key === "Escape" && !isComposing) cancel(form);
});
document.addEventListener("htmx:load", ({ target }) => {
  if (target.matches("[data-correction]")) target.querySelector("input, textarea, select").focus();
});
