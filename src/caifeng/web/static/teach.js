// A draft's page. Changes go to the server one at a time, and each answer replaces the parts that have its ids.

import { notice } from "./app.js";
import { onCopy, watchPointing } from "./pointing.js";

const POLL_MS = 250;
const $ = (selector) => document.querySelector(selector);
const lesson = $("#lesson");
const isLearning = () => $("#trial").getAttribute("aria-busy") === "true";
const columnOf = (element) => element.closest("[data-column]")?.dataset.column ?? "";

let queue = Promise.resolve();
let aimedAt = "";
let unanswered = 0;
let poll;
let saveWhenLearned = false;

function inTurn(step) {
  queue = queue.then(step).catch(() => notice(document.body.dataset.offline));
}

async function ask(url, options = {}) {
  const headers = { "HX-Request": "true", ...JSON.parse(document.body.getAttribute("hx-headers")) };
  const response = await fetch(url, { ...options, headers });
  if (response.headers.has("HX-Redirect")) location.reload(); // the login has expired
  const text = await response.text();
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) return text;
  if (!response.ok) return `${response.status} ${response.statusText}`;
  if (text) show(text);
  return "";
}

function show(html) {
  const open = [...document.querySelectorAll(".column details[open]")].map(columnOf);
  for (const part of [...new DOMParser().parseFromString(html, "text/html").body.children]) {
    document.getElementById(part.id).replaceWith(part);
  }
  for (const id of open) $(`[data-column="${id}"] details`)?.setAttribute("open", "");
  const added = $("[data-new]");
  added?.removeAttribute("data-new");
  if (added && matchMedia("(hover: hover)").matches) added.focus(), added.select();
  highlight();
}

async function askForTrial() {
  const fault = await ask(lesson.dataset.trial);
  if (fault) notice(fault);
  else awaitTrial();
}

function awaitTrial() {
  clearTimeout(poll);
  if (isLearning()) poll = setTimeout(() => inTurn(askForTrial), document.hidden ? 5000 : POLL_MS);
  else if (saveWhenLearned && !unanswered) $("#save").submit();
}

function send(values, form) {
  const body = new URLSearchParams(values);
  unanswered++;
  inTurn(async () => {
    const fault = await ask(lesson.dataset.change, { method: "POST", body }).finally(() => unanswered--);
    saveWhenLearned &&= !fault;
    awaitTrial();
    if (form?.isConnected) markFault(form, fault);
    else if (fault) notice(fault);
  });
}

function markFault(form, fault) {
  form.querySelector(".errorlist")?.remove();
  if (fault) form.append(Object.assign(document.createElement("p"), { className: "errorlist", role: "alert", textContent: fault }));
  else if ("clears" in form.dataset) form.reset();
}

function highlight() {
  const copy = $("#copy").contentDocument;
  for (const element of copy?.querySelectorAll("[data-colour]") ?? []) {
    for (const name of ["colour", "owner", "shown"]) delete element.dataset[name];
  }
  const numbered = (kind) => new Map([...(copy?.querySelectorAll(`[data-${kind}]`) ?? [])].map((e) => [+e.dataset[kind], e]));
  const [texts, pictures] = [numbered("text"), numbered("picture")];
  for (const { id, colour, read, shown, pictures: pointed } of JSON.parse($("#highlights").textContent)) {
    const paint = (element, more) => element && Object.assign(element.dataset, { colour, owner: id }, more);
    for (const number of read) paint(texts.get(number));
    for (const number of shown) paint(texts.get(number), { shown: "" });
    for (const number of pointed) paint(pictures.get(number), { shown: "" });
  }
}

function aim(id) {
  aimedAt = id;
  const hint = $("#hint");
  hint.textContent = id ? hint.dataset.aimed.replace("%", () => $(`[data-column="${id}"] input`).value) : hint.dataset.plain;
  lesson.classList.toggle("aiming", Boolean(id));
  $("#stop-aiming").hidden = !id;
  for (const button of document.querySelectorAll("[data-aim]")) button.setAttribute("aria-pressed", columnOf(button) === id);
  if (id) $(".sheet").scrollIntoView({ block: "nearest" });
}

function pick(values, owner) {
  if (owner && !aimedAt) return $(`[data-column="${owner}"] input`)?.focus();
  send({ ...values, column: aimedAt });
  aim("");
}

lesson.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  send([["action", form.dataset.edit], ["column", columnOf(form)], ...new FormData(form)], form);
});

lesson.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.action) send({ action: button.dataset.action, column: columnOf(button), first: button.dataset.first ?? "" });
  if (button?.matches("[data-aim]")) aim(columnOf(button) === aimedAt ? "" : columnOf(button));
  else if (button?.matches("#stop-aiming, [data-action]")) aim("");
});

document.addEventListener("keydown", (event) => event.key === "Escape" && aim(""));

// A name that was just typed has to be learned with the rest before it can be saved.
$("#save").addEventListener("submit", (event) => {
  event.preventDefault();
  saveWhenLearned = true;
  awaitTrial();
});

onCopy($("#copy"), (copy) => {
  watchPointing(copy, $("#use-selection"), pick);
  highlight();
  const start = copy.querySelector("[data-shown]") ?? copy.querySelector("[data-colour]") ?? copy.querySelector("h1:has([data-text])");
  if (start) copy.defaultView.scrollTo(0, start.getBoundingClientRect().top - copy.defaultView.innerHeight / 3);
  lesson.dataset.ready = "";
});
awaitTrial();
