"""Menus that write a mapping."""

import param

from cuelab.components.widgets.component import Component, asset


class MappingForm(Component):
    value = param.String("{}", doc="The mapping, as JSON.")
    choices = param.String("{}", doc="As JSON: the columns and their values, parts of columns, and the tables.")

    _esm = asset("mapping_form.js")
    _stylesheets = [asset("mapping_form.css")]  # noqa: RUF012
