const PIECE = 3_000_000;

export function render({ model, el }) {
  el.innerHTML = `<div class="zone"><b>Drop your files here</b>
    <div><button>Choose files</button><button>Choose a folder</button></div><span></span><progress hidden></progress>
    <input type="file" multiple hidden aria-label="Files"><input type="file" webkitdirectory hidden></div>`;
  const zone = el.firstChild, bar = zone.querySelector("progress"), inputs = zone.querySelectorAll("input");
  zone.querySelector("span").textContent = model.hint;
  let answered = () => {};
  model.on("msg:custom", (reply) => answered(reply.more));
  const ask = (message) => new Promise((resolve) => ((answered = resolve), model.send_msg(message)));
  const encoded = (blob) => new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject, onload: () => resolve(reader.result.split(",")[1] ?? "") });
    reader.readAsDataURL(blob);
  });

  async function send(named) {
    named = named.filter(([name]) => !/(^|\/)(\.|~\$)/.test(name));
    if (!named.length || !bar.hidden) return;
    Object.assign(bar, { hidden: false, value: 0, max: named.reduce((sum, [, file]) => sum + file.size, 1) });
    try {
      if (!(await ask({ step: "begin", bytes: bar.max - 1 }))) return;
      for (const [name, file] of named) {
        for (let at = 0; at === 0 || at < file.size; at += PIECE) {
          const piece = file.slice(at, at + PIECE);
          if (!(await ask({ step: "piece", name, first: at === 0, content: await encoded(piece) }))) return;
          bar.value += piece.size;
        }
      }
      await ask({ step: "end" });
    } finally {
      bar.hidden = true;
    }
  }

  async function within(entry) {
    if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve) => entry.file(resolve))]];
    const reader = entry.createReader(), found = [];
    for (let some; (some = await new Promise((resolve) => reader.readEntries(resolve))).length; ) found.push(...some);
    return (await Promise.all(found.map(within))).flat();
  }

  zone.querySelectorAll("button").forEach((button, i) => (button.onclick = () => inputs[i].click()));
  for (const input of inputs) {
    input.onchange = () => {
      send([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
  }
  zone.ondragover = (event) => (event.preventDefault(), zone.classList.add("over"));
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    send((await Promise.all(found.map(([entry, file]) => (entry ? within(entry) : [[file.name, file]])))).flat());
  };
}
