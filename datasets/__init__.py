"""All that comes from or goes to disk: users' files, public data and published figures."""

from cuelab.datasets.public import PUBLIC, load
from cuelab.datasets.published import published_curve, published_curves, published_table

__all__ = ["PUBLIC", "load", "published_curve", "published_curves", "published_table"]
