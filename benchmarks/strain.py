"""Costly input, greedy clients and failing allocations, for servers held to 1 GB. Linux only."""

import asyncio
import io
import json
import signal
import sys
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median

import aiohttp
import docx
import psutil

from benchmarks import load
from benchmarks.load import PAIR, connect, form, post

CAP_MEGABYTES = 1000


def word_file(body):
    plain, result = io.BytesIO(), io.BytesIO()
    docx.Document().save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", b"<w:body>" + body))
    return result.getvalue()


def costly_requests():
    """Each one's description, path and options."""

    def as_json(body):
        content = json.dumps(body, separators=(",", ":")).encode()
        return {"data": content, "headers": {"Content-Type": "application/json"}}

    def as_file(name, content):
        return "/v1/files", {"data": form(name, content)}

    def as_form(content, kind="application/x-www-form-urlencoded"):
        return {"data": content, "headers": {"Content-Type": kind}}

    table = "|a" * 256 + "|\n" + "|-" * 256 + "|\n" + "|\n" * 250 + "\n"
    plurals = "{n, plural, one {a} other {" * 13_000 + "b" + "}}" * 13_000
    term, long = " ".join("a" * 100) + "b", " ".join(["house"] * 490)
    yield "A million empty Word paragraphs", *as_file("a.docx", word_file(b"<w:p/>" * 10**6))
    yield "JSON with a million empty strings", *as_file("a.json", json.dumps([""] * 10**6))
    tables = PAIR | {"text": 20 * table, "format": "markdown"}
    yield "Markdown tables with 256 columns", "/v1/translate", as_json(tables)
    yield "380 kB of nested plurals", *as_file("a.json", json.dumps({"a": plurals}))
    yield "A million numbers in q", "/translate", as_json(PAIR | {"q": [1] * 10**6})
    nulls = {"text": [None] * 400_000, "target_lang": PAIR["target"]}
    yield "400,000 nulls", "/v2/translate", as_json(nulls)
    terms = PAIR | {"text": "1 " * 50_000, "glossary": {term: "b"}}
    yield "A 200-character glossary term", "/v1/translate", as_json(terms)
    yield "490 tokens a side", "/v1/score", as_json(PAIR | {"text": long, "translation": long})
    unknown = dict.fromkeys(map(str, range(20_000)))
    yield "20,000 unknown fields", "/v1/translate", as_json(unknown)
    yield "A million form fields", "/v2/translate", as_form(b"a&" * 10**6)
    yield "A form of escapes", "/translate", as_form(b"q=" + b"%41" * 690_000)
    part = b'--bound\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
    for what, body in [
        ("An upload of near boundaries", part + b"\r\n--bounda" * 2_000_000),
        ("An upload of blank lines", b"\r\n" * 10**7),
        (
            "An upload of empty parts",
            b"--bound"
            + b'\r\nContent-Disposition: form-data; name="a"\r\n\r\n\r\n--bound' * 300_000,
        ),
    ]:
        yield what, "/v1/files", as_form(body, "multipart/form-data; boundary=bound")


@contextmanager
def watched(server):
    """Gives liveness's latencies, and kills the server past the cap, as a container would."""
    latencies, ended = [], threading.Event()

    def watch():
        while not (latencies and ended.wait(0.02)):
            began = time.perf_counter()
            server.client.get("/health/live").raise_for_status()
            latencies.append(time.perf_counter() - began)
            if server.peak_megabytes > CAP_MEGABYTES:
                server.process.kill()

    with ThreadPoolExecutor(1) as thread:
        watching = thread.submit(watch)
        try:
            yield latencies
        finally:
            ended.set()
    watching.result()


def cpu_seconds(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


async def rows(start, texts):
    async def measure(session, server, path, options):
        Path(f"/proc/{server.process.pid}/clear_refs").write_text("5")  # resets the peak
        before, cpu, began = server.megabytes, cpu_seconds(server), time.perf_counter()
        with watched(server) as liveness:
            async with session.post(server.url + path, **options) as response:
                answer, seconds = await response.text(), time.perf_counter() - began
        return (
            f"{response.status} in {seconds:4.2f} s ({cpu_seconds(server) - cpu:4.2f} of CPU), "
            f"{server.peak_megabytes - before:+4.0f} MB, liveness {max(liveness):.2f} s  "
            f"{'' if response.ok else [*json.loads(answer).values()][-1][:60]}"
        )

    with ExitStack() as stack:
        server = None
        async with connect() as session:
            for what, path, options in costly_requests():
                server = server or stack.enter_context(start())
                await post(session, server.url, texts[0])
                try:
                    print(f"{what:36}{await measure(session, server, path, options)}")
                except aiohttp.ClientError:
                    print(f"{what:36}killed the server")
                    server = None


async def long_files(start, texts):
    async def send(session, server, number):
        lines = (f"{number}{copy}. {text}" for copy in range(2) for text in texts)
        upload = form("long.txt", "\n".join(lines))
        async with session.post(f"{server.url}/v1/files", data=upload) as response:
            return response.status

    with start() as server:
        async with connect() as session:
            idle = await load.latency(session, server.url, texts[:40])
            files = [asyncio.create_task(send(session, server, number)) for number in range(5)]
            await asyncio.sleep(1)
            with watched(server) as liveness:
                busy = [await post(session, server.url, text) for text in texts[:40]]
            assert not any(file.done() for file in files)
            for file in files:
                file.cancel()
        print(
            f"Beside five long files: {dict(Counter(status for status, *_ in busy))}, in "
            f"{median(seconds for *_, seconds in busy) / idle:.1f}× the idle {1000 * idle:.0f} ms; "
            f"peak {server.peak_megabytes:.0f} MB, liveness {max(liveness):.2f} s"
        )


async def unfinished_uploads(start, texts):
    async def upload(server):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        with suppress(ConnectionError):
            writer.write(
                b"POST /v1/files HTTP/1.1\r\nContent-Length: 20000000\r\n"
                b"Content-Type: multipart/form-data; boundary=b\r\n\r\n"
                b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
            )
            for _ in range(19):
                writer.write(bytes(10**6))
                await writer.drain()
            await reader.read()
        writer.close()

    with start("--client-seconds", 5) as server, watched(server) as liveness:
        async with connect() as session:
            await post(session, server.url, texts[0])
            before, began = server.megabytes, time.perf_counter()
            uploads = asyncio.gather(*(upload(server) for _ in range(100)))
            await asyncio.sleep(2)
            status, *_ = await post(session, server.url, texts[1])
            await uploads
        print(
            f"100 unfinished uploads: {server.peak_megabytes - before:+.0f} MB, all closed after "
            f"{time.perf_counter() - began:.0f} s, then {server.megabytes - before:+.0f} MB; "
            f"a sentence meanwhile {status}, liveness {max(liveness):.2f} s"
        )


async def failing_allocations(start, texts):
    async def outcomes(session, server, some):
        async def client(upcoming):
            return [(await post(session, server.url, text, patience=60))[0] for text in upcoming]

        upcoming = iter(some)
        found = await asyncio.gather(*(client(upcoming) for _ in range(16)))
        return dict(Counter(status for each in found for status in each))

    command = sys.executable, "-m", "benchmarks.failing", "serve"
    with start(command=command) as server, watched(server):
        async with connect() as session:
            await post(session, server.url, texts[0])
            server.process.send_signal(signal.SIGUSR1)
            during = await outcomes(session, server, texts[:300])
            server.process.send_signal(signal.SIGUSR1)
            await asyncio.sleep(0.3)
            after = await outcomes(session, server, texts[300:350])
    print(f"While allocations fail: {during}; afterwards: {after}")


if __name__ == "__main__":
    load.main(__doc__, rows, long_files, unfinished_uploads, failing_allocations)
