"""Controls used at random, with no pause, leave a page that a fresh visitor would draw the same from its link."""

import random

import pytest
from playwright.sync_api import Error

SKIPPED = ("Save", "Export", "Choose", "Get a", "Each trial", "as Excel", "Open a room", "Play", "Run", "Fit", "Try it")


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_walk(visit, seed):
    visitor, chance = visit(), random.Random(seed)
    pages = visitor.page.locator("nav button").all_inner_texts()
    for name in [*chance.sample(pages, len(pages)), "Simulate"]:
        visitor.page.locator("nav").get_by_role("button", name=name, exact=True).click()
        visitor.page.wait_for_timeout(300)
        for _ in range(5):
            controls = (
                visitor.page.locator(".body").locator("select, input[type=range], button").filter(visible=True).all()
            )
            try:
                use(chance.choice(controls), chance)
            except (Error, IndexError):  # the control went away, as the page caught up with an earlier one
                continue
    visitor.open("Simulate")
    visitor.page.wait_for_timeout(1000)  # for the address to follow the last control
    drawn = visitor.settle()
    assert len(drawn) == 4 and all(drawn) and "went wrong" not in visitor.page.locator(".toasts").inner_text()
    assert visit(link=visitor.page.url).settle() == drawn


def use(control, chance):
    kind, name = control.evaluate("e => [e.tagName, e.ariaLabel ?? e.textContent]", timeout=500)
    if not control.is_enabled(timeout=500) or (kind == "BUTTON" and name.startswith(SKIPPED)):
        return
    if kind == "SELECT":
        options = [text for text in control.locator("option").all_inner_texts() if not text[:12].islower()]
        control.select_option(label=chance.choice(options), timeout=500)
    elif kind == "INPUT":
        control.press(chance.choice(["Home", "End", "PageUp", "PageDown"]), timeout=500)
    else:
        control.press("Enter", timeout=500)
