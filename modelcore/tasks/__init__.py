"""Trial sequences."""
