"""The verbs of the `cuelab` command."""
