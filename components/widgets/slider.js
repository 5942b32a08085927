export function render({ model, el }) {
  el.innerHTML = `<div class="head"><label for="range"></label><input class="number" inputmode="decimal"></div>
    <input id="range" type="range" min="0" max="200" aria-describedby="about">
    <div id="about"><div class="meaning"></div><div class="moves"></div></div>`;
  const [label, number, range, meaning, moves] =
    ["label", ".number", "#range", ".meaning", ".moves"].map((name) => el.querySelector(name));
  const warp = (value) => (model.log ? Math.log(value) : value);
  const short = (value) => Number(value.toPrecision(3));

  function showValue() {
    const span = warp(model.high) - warp(model.low);
    const share = Math.min(1, Math.max(0, (warp(model.value) - warp(model.low)) / span || 0));
    range.max = model.step ? Math.round(span / model.step) : 200;
    if (valueAt(range.value) !== model.value) range.value = share * range.max;
    range.style.setProperty("--share", `${100 * share}%`);
    range.setAttribute("aria-valuetext", (number.value = short(model.value)));
    number.classList.remove("wrong");
    meaning.textContent = model.reason || model.meaning;
  }

  function valueAt(position) {
    const warped = warp(model.low) + (position / range.max) * (warp(model.high) - warp(model.low));
    return Math.min(model.high, Math.max(model.low, short(model.log ? Math.exp(warped) : warped)));
  }

  function showAll() {
    label.textContent = model.title;
    number.setAttribute("aria-label", `Value of ${model.title}`);
    range.disabled = number.disabled = Boolean(model.reason);
    el.classList.toggle("off", range.disabled);
    moves.replaceChildren(...(model.reason ? [] : model.moves).map(([title, colour]) => {
      const item = document.createElement("span");
      item.textContent = title;
      item.style.setProperty("--colour", colour);
      return item;
    }));
    showValue();
  }

  range.addEventListener("input", () => (model.value = valueAt(range.value)));
  number.addEventListener("change", () => {
    const value = number.value.trim() === "" ? NaN : Number(number.value.replace(",", "."));
    if (value >= model.low && value <= model.high && (model.step !== 1 || Number.isInteger(value))) {
      model.value = value;
      showValue();
    } else {
      number.classList.add("wrong");
      meaning.textContent = `Type a ${model.step === 1 ? "whole " : ""}number from ${short(model.low)} to ${short(model.high)}.`;
    }
  });
  model.on("value", showValue);
  for (const name of ["title", "meaning", "moves", "reason", "low", "high"]) model.on(name, showAll);
  showAll();
}
