"""Clients that each send a sentence, wait for its translation, and send the next."""

import asyncio
import time
from typing import NamedTuple

import aiohttp
import numpy as np


class Outcome(NamedTuple):
    per_second: float
    median_ms: float
    p99_ms: float


def run(url, texts, target, clients, beam_size=4, source="en"):
    upcoming, latencies = iter(texts), []

    async def client(session):
        for text in upcoming:
            start = time.perf_counter()
            body = {"text": text, "source": source, "target": target, "beam_size": beam_size}
            async with session.post(f"{url}/v1/translate", json=body) as response:
                await response.read()
            latencies.append(time.perf_counter() - start)

    async def crowd():
        async with aiohttp.ClientSession(raise_for_status=True) as session:
            await asyncio.gather(*(client(session) for _ in range(clients)))

    start = time.perf_counter()
    asyncio.run(crowd())
    rate = len(texts) / (time.perf_counter() - start)
    return Outcome(rate, *np.percentile(latencies, [50, 99]) * 1000)
