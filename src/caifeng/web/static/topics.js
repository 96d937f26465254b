// The topic editor: asks for a new preview when the definition changes, and keeps marks until it is saved.

const form = document.querySelector("#editor");
const { marks, threshold } = form.elements;

const redefined = () => form.dispatchEvent(new Event("redefined"));

function onTyping(event) {
  if (event.target.closest("[data-defines]") && !event.isComposing) redefined();
}
form.addEventListener("input", onTyping);
form.addEventListener("compositionend", onTyping);

threshold.addEventListener("input", () => {
  form.querySelector("output").value = threshold.valueAsNumber.toFixed(2);
});

form.addEventListener("click", ({ target }) => {
  if (target.closest("[data-again]")) redefined();
  const button = target.closest("[data-mark]");
  if (!button) return;
  const { record } = button.parentElement.dataset;
  const isOn = button.getAttribute("aria-pressed") !== "true";
  for (const own of button.parentElement.children) own.setAttribute("aria-pressed", isOn && own === button);
  const others = marks.value.split(" ").filter((mark) => mark && !mark.startsWith(`${record}:`));
  marks.value = [...others, `${record}:${isOn ? button.dataset.mark : ""}`].join(" ");
  redefined();
});
