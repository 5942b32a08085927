"""The dashboard as a web page. Templates do not show in notebooks, so only `app.py` and `cuelab serve` use this."""

from pathlib import Path

import panel as pn

from cuelab.components.dashboard import Dashboard

TEMPLATE = Path(__file__).with_name("site.html").read_text(encoding="utf-8")


def site() -> pn.Template:
    page = pn.Template(TEMPLATE)
    page.add_panel("dashboard", Dashboard())
    return page
