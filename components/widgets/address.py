"""The browser's address bar, and the teacher's key, which is kept out of it because a class can read the screen."""

import param

from cuelab.components.widgets.component import Component, asset


class Address(Component):
    query = param.String(doc="What follows the question mark.")
    key = param.String(doc="From a teacher's link, or from this browser's storage.")
    base = param.String(doc="The page's own address, as the browser knows it.")
    reconnects = param.Boolean(doc="Whether the page reloads after losing its connection.")

    _esm = asset("connection.js") + asset("address.js")

    def __init__(self) -> None:
        super().__init__(sizing_mode="fixed", width=0, height=0)
