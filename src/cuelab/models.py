"""The models, by name."""

from cuelab.modelcore.models import MAIN, get, names

__all__ = ["MAIN", "get", "names"]
