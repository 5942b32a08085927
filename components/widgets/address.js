export function render({ model }) {
  let timer;
  const show = () => history.replaceState(null, "", location.pathname + (model.query && `?${model.query}`));
  function takeKey() {
    model.key = new URLSearchParams(location.hash.slice(1)).get("teacher") ?? kept("teacher") ?? "";
    if (location.hash) show();
  }
  // Browsers limit how often the address may change, and a slider moves faster than that.
  model.on("query", () => (clearTimeout(timer), (timer = setTimeout(show, 300))));
  model.on("key", () => kept("teacher", model.key));
  model.on("after_render", () => {
    model.base = location.origin + location.pathname;
    takeKey();
  });
  addEventListener("hashchange", takeKey);
  whenLost(() => model.reconnects && reloadWhenBack());
}
