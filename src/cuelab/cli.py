"""The `cuelab` command. Nothing heavy is imported until a verb runs, so that `--help` is instant."""

import os
import sys
from collections.abc import Sequence

from cuelab.commands.parser import parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = parser().parse_args(arguments)
    try:
        from cuelab.commands.running import run

        run(options)
    except KeyboardInterrupt:
        print("\nStopped. Run the same command again to go on from the parts that were finished.", file=sys.stderr)
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        print(f"cuelab: {error}", file=sys.stderr)
        sys.exit(2)
