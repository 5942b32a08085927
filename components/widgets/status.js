export function render({ model, el }) {
  el.innerHTML = `<div class="toasts">
    <div class="problem" role="alert"><span></span><button>Dismiss</button></div>
    <div class="working" role="status"><span></span><progress></progress><button>Cancel</button></div></div>`;
  const [problem, working] = el.firstChild.children;
  problem.lastChild.onclick = () => (model.problem = "");
  working.lastChild.onclick = () => model.send_msg("cancel");

  function show() {
    problem.hidden = !(problem.firstChild.textContent = model.problem);
    working.hidden = !(working.firstChild.textContent = model.message);
    working.lastChild.hidden = !model.cancellable;
    if (model.share > 0) working.children[1].value = model.share;
    else working.children[1].removeAttribute("value");
  }
  for (const name of ["message", "share", "cancellable", "problem"]) model.on(name, show);
  show();
}
