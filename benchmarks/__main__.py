"""`python -m benchmarks [name ...]` runs the named benchmarks, or all."""

import importlib
import sys
from pathlib import Path

NAMES = [file.stem for file in sorted(Path(__file__).parent.glob("*.py")) if "\ndef run(" in file.read_text("utf-8")]

sys.stdout.reconfigure(encoding="utf-8")
for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name!r}. Choose from: {', '.join(NAMES)}.")
    print(f"\n## {name}", flush=True)
    print(importlib.import_module(f"benchmarks.{name}").run().to_string(index=False, float_format="{:.4g}".format))
