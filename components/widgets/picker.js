export function render({ model, el }) {
  el.innerHTML = `<div class="head"><b>Models</b><button class="all"></button></div><div class="chips"></div>`;
  const [all, chips] = [".all", ".chips"].map((name) => el.querySelector(name));
  const names = model.options.map(([name]) => name);
  let expanded = false;

  for (const [name, title, summary, colour, dash] of model.options) {
    const chip = chips.appendChild(document.createElement("button"));
    Object.assign(chip, { textContent: title, title: summary, name });
    chip.style.setProperty("--line", `3px ${dash === "solid" || dash === "dotted" ? dash : "dashed"} ${colour}`);
    chip.onclick = () => (model.value = names.filter((other) => model.value.includes(other) !== (other === name)));
  }
  all.onclick = () => {
    expanded = !expanded;
    model.value = [...(expanded ? names : model.main)];
    show();
  };

  function show() {
    expanded ||= model.value.some((name) => !model.main.includes(name));
    all.textContent = expanded ? "Main six" : `Show all ${names.length}`;
    for (const chip of chips.children) {
      chip.setAttribute("aria-pressed", model.value.includes(chip.name));
      chip.hidden = !expanded && !model.main.includes(chip.name);
    }
  }
  model.on("value", show);
  show();
}
