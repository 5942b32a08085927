"""Each control of the research pages, on lewandowsky2011: the wait until the page has changed, or shows progress."""

import pandas as pd

from benchmarks.serving import served
from tests.browsing import Visitor

# Notes when the visitor last acted, when the server last sent a change, and when the waiting bar went.
CLOCK = """
window.times = {};
for (const kind of ["input", "change", "click"]) {
  addEventListener(kind, () => (times = { acted: performance.now() }), true);
}
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => {
      const change = data.includes?.('"events"') && !data.includes('"answered"');
      if (change) setTimeout(() => (times.changed = performance.now()));
    });
  }
};"""
WATCH = """(bar) => new MutationObserver(() => bar.hidden && (times.cleared = performance.now()))
  .observe(bar, { attributes: true })"""
BAR_DELAY = 150  # ms. The browser's compositor shows the bar, even while the page's scripts are busy


def steps(visitor):
    def menu(label, index):
        return lambda: visitor.field(label).select_option(index=index)

    def tab(name):
        return lambda: visitor.page.locator("nav").get_by_role("button", name=name, exact=True).click()

    def slide():
        visitor.nudge(visitor.slider("Learning rate"))

    data = next(text for text in visitor.field("Data").locator("option").all_inner_texts() if "lewandowsky" in text)
    everywhere = {"slider": slide, "condition": menu("Condition", 1), "person": menu("Who", 3)}
    everywhere |= {"the group": menu("Who", 0), "all conditions": menu("Condition", 0)}
    yield "Fit", "data", lambda: visitor.choose("Data", data)
    yield "Fit", "Fit", lambda: visitor.press("Fit")
    yield "Fit", "each person's parameters", lambda: visitor.press("Each person's parameters")
    own = {"Information": {"window": menu("Window", 2)}, "Uncertainty": {"parameter": menu("Parameter", 1)}}
    for page in ("Fit", "Information", "Uncertainty"):
        actions = ({} if page == "Fit" else {"open": tab(page)}) | everywhere | own.get(page, {})
        yield from ((page, name, action) for name, action in actions.items())
    yield "Compare", "open", tab("Compare")
    yield "Compare", "Run", lambda: visitor.press("Run")
    for page in ("Data", "Simulate", "Look inside", "Step", "Lessons", "Play", "Class", "Teaching", "Fit"):
        yield page, "open", tab(page)


def run():
    with served("app.py") as (page, address, _):
        page.add_init_script(CLOCK)
        page.goto(f"{address}?page=Fit&models=cmp,alcove")
        visitor, rows = Visitor(page), []
        page.locator(".waiting").evaluate(WATCH)
        for where, name, action in steps(visitor):
            visitor.settle()
            action()
            page.wait_for_timeout(700)
            visitor.settle()
            times = pd.Series(page.evaluate("times")).reindex(["acted", "changed", "cleared"])
            rows.append((where, name, *(times - times["acted"])[1:]))
    table = pd.DataFrame(rows, columns=["page", "control", "done_ms", "bar_until_ms"])
    covered = (table[["done_ms", "bar_until_ms"]].min(axis=1) - BAR_DELAY).clip(lower=0)
    return table.assign(without_progress_ms=table["done_ms"] - covered)
