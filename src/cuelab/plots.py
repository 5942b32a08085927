"""Charts, and the `Plot` that shows one in a page or a notebook."""

__all__ = [
    *("Axis", "Chart", "Heat", "Label", "Line", "Plot", "Points"),
    *("inner_state_chart", "model_curves", "neglect_chart", "posteriors_chart"),
]
