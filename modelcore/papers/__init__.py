"""The analyses of the two papers, for any suitable data."""
