export function render({ model }) {
  const button = Object.assign(document.createElement("button"), { textContent: model.title });
  const show = () => button.setAttribute("aria-expanded", model.value);
  button.onclick = () => (model.value = !model.value);
  model.on("value", show);
  show();
  return button;
}
