"""The CPU time of `POST /v1/translate` from socket to answer, with the translation taken out."""

import asyncio
import sys

import psutil

from benchmarks import load

REQUESTS = 5000


def serve_one_answer():
    from attendo import Translator, cli

    translate, answers = Translator.run_translate, []

    def remembered(*arguments):
        if not answers:
            answers.append(translate(*arguments))
        return answers[0]

    Translator.run_translate = remembered
    cli.main()


async def http_path(start, texts):
    async def client(session, server, upcoming):
        for number in upcoming:
            assert (await load.post(session, server.url, texts[number % len(texts)]))[0] == 200

    with start(command=(sys.executable, "-m", __spec__.name, "serve")) as server:
        process = psutil.Process(server.process.pid)
        async with load.connect() as session:
            for clients in 1, 32:
                await client(session, server, range(100))
                before, upcoming = sum(process.cpu_times()[:2]), iter(range(REQUESTS))
                await asyncio.gather(*(client(session, server, upcoming) for _ in range(clients)))
                each = (sum(process.cpu_times()[:2]) - before) / REQUESTS
                print(f"{clients:2} clients: {each * 1e6:.0f} µs for a request")


if __name__ == "__main__":
    serve_one_answer() if "serve" in sys.argv else load.main(__doc__, http_path)
