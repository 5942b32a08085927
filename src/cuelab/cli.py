"""The `cuelab` command."""

import argparse


def main() -> None:
    parser = argparse.ArgumentParser(prog="cuelab", description="Models of how people learn categories.")
    serve_parser = parser.add_subparsers(required=True).add_parser("serve", help="open the dashboard")
    serve_parser.add_argument("--port", type=int, default=5006)
    serve_parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    from cuelab.components.server import serve

    serve(options.port, not options.no_browser)
