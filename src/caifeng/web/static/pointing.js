// Clicks and selections on the copy of a page, whose texts and pictures are numbered. The copy runs no script itself.

const SECOND_CLICK_MS = 250;
const MOST_IN_A_BOX = 400;

export function onCopy(frame, use) {
  const copy = frame.contentDocument;
  if (copy?.readyState === "complete" && copy.URL !== "about:blank") use(copy);
  else frame.addEventListener("load", () => use(frame.contentDocument), { once: true });
}

function textsIn(element) {
  return element.matches("[data-text]") ? [element] : [...element.querySelectorAll("[data-text]")];
}

function span(texts, text = "") {
  const numbers = texts.map((element) => Number(element.dataset.text));
  return { action: "point", first: Math.min(...numbers), last: Math.max(...numbers), text };
}

function selected(copy) {
  const selection = copy.getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const partOf = ({ firstChild: node }) => {
    const end = node === range.endContainer ? range.endOffset : undefined;
    return range.intersectsNode(node) ? node.data.slice(node === range.startContainer ? range.startOffset : 0, end) : "";
  };
  const texts = textsIn(copy.body).filter((element) => partOf(element).trim());
  return texts.length ? span(texts, texts.map(partOf).join(" ")) : null;
}

// A text, a picture, or the box whose margin is under the pointer.
function targetOf(element) {
  if (element.matches("[data-picture]")) return element;
  const count = element.matches("html, body") ? 0 : textsIn(element).length;
  return count && count <= MOST_IN_A_BOX ? element : null;
}

function clicked(element) {
  return element.matches("[data-picture]") ? { action: "picture", first: element.dataset.picture } : span(textsIn(element));
}

// `pick` gets what was pointed at, and the id of the column that already has it. A finger's selection needs `button`.
export function watchPointing(copy, button, pick) {
  let waiting;
  let isTouch = false;
  const pickSelection = () => {
    const values = selected(copy);
    copy.getSelection().removeAllRanges();
    if (values) pick(values);
    return values;
  };
  const pickAt = (element) => {
    const target = targetOf(element);
    const texts = target ? textsIn(target) : [];
    if (target) pick(clicked(target), (texts.length === 1 ? texts[0] : target).dataset.owner);
  };
  const outline = (element) => {
    copy.querySelector(".pointed")?.classList.remove("pointed");
    if (element) targetOf(element)?.classList.add("pointed");
  };
  copy.body.classList.add("teaching");
  copy.addEventListener("mouseover", ({ target }) => outline(target));
  copy.documentElement.addEventListener("mouseleave", () => outline(null));
  copy.addEventListener("pointerdown", ({ pointerType, target }) => {
    isTouch = pointerType === "touch";
    if (waiting?.target === target) clearTimeout(waiting.timer); // a double click selects a word
  });
  copy.addEventListener("mouseup", ({ target, button: pressed, detail }) => {
    if (pressed || (detail > 1 && !selected(copy))) return;
    if (detail < 2 && pickSelection()) return;
    waiting = { target, timer: setTimeout(() => (detail > 1 ? pickSelection() : pickAt(target)), SECOND_CLICK_MS) };
  });
  copy.addEventListener("selectionchange", () => (button.hidden = !isTouch || copy.getSelection().isCollapsed));
  button.addEventListener("click", pickSelection);
}
