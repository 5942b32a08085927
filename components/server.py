"""Serving the dashboard."""

import errno
import ipaddress
import socket
import webbrowser

_shared: list[str] = []  # the addresses at which other devices reach this server


def shared_address(own: str) -> str:
    """Where to send a class, given the address at which the teacher has the page."""
    return _shared[0] if _shared else own


def _local_hosts() -> list[str]:
    """This computer's addresses on its networks, with the likeliest to be a room's Wi-Fi first."""
    import psutil

    state = psutil.net_if_stats()
    found = [
        (name.startswith(("docker", "br-", "veth", "virbr", "vEthernet", "tun", "utun")), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in state and state[name].isup
        if not (ipaddress.ip_address(each.address).is_loopback or ipaddress.ip_address(each.address).is_link_local)
    ]
    return [address for _, address in sorted(found, key=lambda each: each[0])]


def serve(port: int = 5006, show: bool = True, share: bool = False) -> None:
    """Serve until interrupted: to this computer only, or with `share` to its networks too."""
    import panel as pn

    from cuelab.components.site import site

    hosts = _local_hosts() if share else []
    if share and not hosts:
        raise ValueError("This computer is on no network. Join the class's Wi-Fi, or leave out --share.")
    _shared[:] = [f"http://{host}:{port}/" for host in hosts]
    origins = [f"{host}:{port}" for host in ("localhost", "127.0.0.1", *hosts)]
    try:
        address = "0.0.0.0" if share else "127.0.0.1"
        server = pn.serve(
            site, port=port, address=address, websocket_origin=origins, start=False, show=False, verbose=False
        )
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise ValueError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from None
    print(f"cuelab is at http://localhost:{port}/ (Ctrl-C stops it)", flush=True)
    if share:
        print(f"Share this address: {' or '.join(_shared)}\nAnyone on the network can open it.", flush=True)
    if show:
        server.io_loop.add_callback(webbrowser.open, f"http://localhost:{port}/")
    server.run_until_shutdown()
