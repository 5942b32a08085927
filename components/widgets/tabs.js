export function render({ model }) {
  const nav = Object.assign(document.createElement("nav"), { ariaLabel: "Pages" });
  for (const name of model.options) {
    const button = nav.appendChild(document.createElement("button"));
    button.textContent = name;
    button.classList.toggle("section", model.sections.includes(name));
    button.onclick = () => (model.value = name);
  }
  const mark = () => {
    for (const button of nav.children) button.setAttribute("aria-current", button.textContent === model.value && "page");
  };
  model.on("value", mark);
  mark();
  return nav;
}
