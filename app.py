"""The dashboard: `panel serve app.py`."""

from cuelab.components.site import site

site().servable(title="cuelab")
