"""What visitors cost each other: memory as 200 come and go, and sliders beside one who starts many long fits."""

import asyncio
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.classroom import Client, slide
from tests.support import free_port, listening

WAVES, VISITORS, GREEDY_TABS = 4, 50, 8
EXPIRY = 35  # seconds, by which the server has dropped a closed page


async def visit(port, server):
    async def slider_wait():
        return 1000 * np.median(await slide(teacher, time.monotonic() + 12))

    teacher = await Client.open(port, "")
    yield "a slider's median wait on a quiet server, ms", await slider_wait()
    yield "memory with one visitor, MB", server.memory_info().rss / 1e6
    for wave in range(1, WAVES + 1):
        for client in [await Client.open(port, "") for _ in range(VISITORS)]:
            client.socket.close()
        await asyncio.sleep(EXPIRY)
        yield f"memory after {wave * VISITORS} have left, MB", server.memory_info().rss / 1e6
    tabs = [await Client.fitting(port) for _ in range(GREEDY_TABS)]
    yield f"a slider's median wait beside {GREEDY_TABS} long fits, ms", await slider_wait()
    for tab in tabs:
        tab.socket.close()
    left = time.monotonic()
    while server.cpu_percent(0.5) > 20 and time.monotonic() - left < 90:
        await asyncio.sleep(0)
    yield "seconds until those fits stop, once their tabs close", time.monotonic() - left


async def listed(rows):
    return [row async for row in rows]


def run():
    port = free_port()
    arguments = ["-m", "cuelab", "serve", "--no-browser", "--port", str(port)]
    with tempfile.TemporaryDirectory() as folder, listening(arguments, port, Path(folder) / "log") as server:
        return pd.DataFrame(asyncio.run(listed(visit(port, psutil.Process(server.pid)))), columns=["what", "value"])
