"""The heading of a fold. Panel's own button cannot say whether it is open, and drops the focus when relabelled."""

from pathlib import Path

import param

from cuelab.components.widgets.component import Component


class Disclosure(Component):
    title = param.String()
    value = param.Boolean(doc="Whether the fold is open.")

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _stylesheets = [Path(__file__).with_suffix(".css").read_text(encoding="utf-8")]  # noqa: RUF012
