"""The `cuelab` command. Nothing heavy is imported until a verb runs, so that `--help` is instant."""

import io
import os
import sys
from collections.abc import Sequence

from cuelab.commands.parser import RESUMABLE, parser


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe's own encoding has no Greek letters
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = parser().parse_args(arguments)
    try:
        from cuelab.commands.running import run

        run(options)
        sys.stdout.flush()  # so that a closed pipe is met here, and not at exit
    except KeyboardInterrupt:
        advice = " Run the same command again to go on from the parts that were finished."
        print("\nStopped." + advice * (options.verb in RESUMABLE), file=sys.stderr)
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        print(f"cuelab: {error}", file=sys.stderr)
        sys.exit(2)
