// Judging by keyboard. The keys are digits, which an input method lets through.

import { onCopy } from "./pointing.js";

const $ = (selector) => document.querySelector(selector);
const fields = [...document.querySelectorAll(".judged")];
const isOpen = (field) => !field.querySelector(":checked");
const places = JSON.parse($("#places")?.textContent ?? "{}");
let current;
let copy;

function lightCopy() {
  const numbers = new Set(places[current?.dataset.number]);
  for (const text of copy.querySelectorAll("[data-text]")) text.classList.toggle("lit", numbers.has(Number(text.dataset.text)));
  const top = copy.querySelector(".lit")?.getBoundingClientRect().top;
  const height = copy.defaultView.innerHeight;
  if (top < 0 || top > height * 0.7) copy.defaultView.scrollBy(0, top - height / 4);
}

function choose(field) {
  current = field;
  for (const other of fields) other.classList.toggle("current", other === field);
  for (const mark of document.querySelectorAll("[data-for]")) {
    mark.classList.toggle("lit", mark.dataset.for.split(" ").includes(field?.dataset.number));
  }
  if (copy) lightCopy();
  const lit = $(".wording .lit");
  if (lit) $(".wording").scrollTop = lit.offsetTop - $(".wording").clientHeight / 3;
}

function moveTo(field) {
  choose(field);
  (field ?? $("#onward"))?.focus();
}

function step(by) {
  const place = current ? fields.indexOf(current) : fields.length;
  moveTo(fields[Math.max(place + by, 0)]);
}

function give(verdict) {
  if (!current) return;
  current.querySelector(`[value=${verdict}]`).click();
  step(1);
}

function restRight() {
  for (const field of fields.filter(isOpen)) field.querySelector("[value=right]").click();
  moveTo();
}

const KEYS = {
  1: () => give("right"),
  2: () => give("wrong"),
  3: () => give("unsure"),
  4: () => $(".views input:not(:checked)")?.click(),
  0: restRight,
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  j: () => step(1),
  k: () => step(-1),
  Enter: () => $("#onward")?.click(),
};

function onKey(event) {
  const isTyping = event.isComposing || event.target.matches("input:not([type=radio])") || $("dialog[open]");
  const isItsOwn = event.key === "Enter" ? event.target.closest("a, button") : event.key.startsWith("Arrow") && event.target.closest(".original");
  if (isTyping || isItsOwn || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) KEYS[event.key](); // a key held down would judge unread values
}

document.addEventListener("keydown", onKey);
$(".views")?.addEventListener("change", () => choose(current));
if ($(".original iframe")) {
  onCopy($(".original iframe"), (loaded) => {
    copy = loaded;
    copy.addEventListener("keydown", (event) => event.key.startsWith("Arrow") || onKey(event));
    lightCopy();
  });
}

for (const field of fields) {
  field.addEventListener("focusin", () => choose(field));
  field.addEventListener("pointerdown", () => choose(field));
}
$("#rest-right")?.addEventListener("click", restRight);
choose(fields.find(isOpen) ?? fields[0]);
