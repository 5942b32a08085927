"""Finding, and judging, the parameters that describe people."""
