"""The server's memory as 200 visitors come and go, and its CPU time after one leaves a long fit behind."""

import asyncio
import tempfile
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.classroom import Client
from tests.support import free_port, listening

WAVES, VISITORS = 4, 50
QUICK_EXPIRY = ["--check-unused-sessions", "1000", "--unused-session-lifetime", "2000"]


async def visit(port, server):
    rows = []
    for wave in range(WAVES):
        clients = [await Client.open(port, "", "app") for _ in range(VISITORS)]
        full = server.memory_info().rss / 1e6
        for client in clients:
            client.socket.close()
        await asyncio.sleep(12)
        rows.append((f"after {(wave + 1) * VISITORS} visitors", full, server.memory_info().rss / 1e6, None))
    researcher = await Client.fitting(port, "app")
    researcher.socket.close()
    await asyncio.sleep(6)
    return [*rows, ("after one left a fit", None, None, server.cpu_percent(2))]


def run():
    port = free_port()
    arguments = ["-m", "panel", "serve", "app.py", "--address", "127.0.0.1", "--port", str(port), *QUICK_EXPIRY]
    with tempfile.TemporaryDirectory() as folder, listening(arguments, port, Path(folder) / "log") as server:
        rows = asyncio.run(visit(port, psutil.Process(server.pid)))
    return pd.DataFrame(rows, columns=["when", "mb_while_there", "mb_after", "cpu_percent"])
