"""Serving the dashboard."""

import errno

import panel as pn

from cuelab.components.site import site


def serve(port: int = 5006, show: bool = True) -> None:
    """Serve to this computer only, until interrupted."""
    origins = [f"{host}:{port}" for host in ("localhost", "127.0.0.1")]
    try:
        pn.serve(site, port=port, address="127.0.0.1", websocket_origin=origins, title="cuelab", show=show)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise ValueError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from None
