"""The heading of a fold. Panel's own button cannot say whether it is open, and drops the focus when relabelled."""

import param

from cuelab.components.widgets.component import Component, asset


class Disclosure(Component):
    title = param.String()
    value = param.Boolean(doc="Whether the fold is open.")

    _esm = asset("disclosure.js")
    _stylesheets = [asset("disclosure.css")]  # noqa: RUF012
