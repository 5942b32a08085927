// A page whose connection has dropped cannot take it up again, so it waits for the server and loads afresh.
let reloading = false;
async function reloadWhenBack() {
  if (reloading) return;
  reloading = true;
  const probe = document.querySelector("script[src*='bokeh']").src;
  while (!(await fetch(probe, { method: "HEAD", cache: "no-store" }).then((reply) => reply.ok, () => false))) {
    await new Promise((resolve) => setTimeout(resolve, 700 + 600 * Math.random()));
  }
  location.reload();
}
const whenLost = (callback) => window.Bokeh?.documents[0]?.on_event("connection_lost", callback);

// Storage may be switched off. A page then works until it is closed.
function kept(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(`cuelab ${name}`, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(`cuelab ${name}`));
  } catch {
    return value ?? null;
  }
}
