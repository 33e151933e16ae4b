"""The server under strain, on the loopback interface. Each trial starts its own servers."""

import asyncio
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import aiohttp

from benchmarks import crowd, data
from tests.support.process import Server, free_port

PAIR = {"source": "en", "target": "pt"}
HANDLE = re.compile(r"@user(\d+)")


def connect(key=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), headers=headers)


def form(name, content, /, **fields):
    upload = aiohttp.FormData(PAIR | fields)
    upload.add_field(
        "file", content.encode() if isinstance(content, str) else content, filename=name
    )
    return upload


async def post(session, url, text, patience=600, **options):
    """The status or the failure's name, the translations, and the seconds taken."""
    start, timeout = time.perf_counter(), aiohttp.ClientTimeout(patience)
    try:
        body = PAIR | {"text": text} | options
        async with session.post(f"{url}/v1/translate", json=body, timeout=timeout) as response:
            status, answer = response.status, await response.json(content_type=None)
    except (TimeoutError, aiohttp.ClientError, ValueError) as error:
        status, answer = type(error).__name__, {}
    return status, answer.get("translations"), time.perf_counter() - start


async def latency(session, url, texts):
    return median([(await post(session, url, text))[2] for text in texts])


async def overload(start, texts, seconds=8, per_request=5):
    with start() as server:
        capacity = (
            await asyncio.to_thread(crowd.run, server.url, texts[:300], PAIR["target"], 32, None)
        ).per_second
        interval, health, sent = per_request / (10 * capacity), [], []
        async with connect() as session:

            async def poll():
                while True:
                    began = time.perf_counter()
                    async with session.get(f"{server.url}/health/ready") as response:
                        health.append((time.perf_counter() - began, response.status))
                    await asyncio.sleep(0.2)

            poller, began = asyncio.create_task(poll()), time.perf_counter()
            while (now := time.perf_counter() - began) < seconds:
                while len(sent) < now / interval:
                    # Numbered, so that no two requests share their work.
                    batch = [f"Case {len(sent)}: {t}" for t in random.sample(texts, per_request)]
                    sent.append(asyncio.create_task(post(session, server.url, batch)))
                await asyncio.sleep(0.01)
            results = await asyncio.gather(*sent)
            poller.cancel()
            after = await post(session, server.url, texts[0])
        print(
            f"Ten times the load: {dict(Counter(status for status, *_ in results))}, longest wait "
            f"{max(r[2] for r in results):.0f} s, peak {server.peak_megabytes:.0f} MB; health "
            f"{ {status for _, status in health} } within {max(health)[0]:.2f} s; "
            f"then {after[0]} in {after[2]:.2f} s"
        )


async def soak(start, texts, requests=5000):
    """Each request has a handle of its own, which has to come back in its answer."""
    chance, outcomes, memory = random.Random(0), Counter(), []
    short = [text for text in texts if len(text) < 70]
    kinds = [{}, {"beam_size": 1}, {"beam_size": 2}, {"format": "html"}, {"alignment": True}]
    kinds = 3 * kinds + [{"attention": True}, {"alternatives": 2}, {"source": "auto"}]
    numbers = iter(range(requests))

    async def client(session, server):
        for number in numbers:
            text = f"{chance.choice(texts if chance.random() < 0.03 else short)} @user{number}"
            patience = 0.02 if chance.random() < 0.05 else 600
            status, found, _ = await post(
                session, server.url, text, patience, **chance.choice(kinds)
            )
            wrong = status == 200 and HANDLE.findall(found[0]["text"]) != [str(number)]
            outcomes["wrong" if wrong else status] += 1
            if (number + 1) % (requests // 10) == 0:
                memory.append(round(server.megabytes))

    with start() as server:
        async with connect() as session:
            await asyncio.gather(*(client(session, server) for _ in range(64)))
    print(f"Soak: {dict(outcomes)}; MB after each tenth: {memory}")


@contextmanager
def nginx(replica_ports):
    """The URL of deploy/nginx.conf's server, in front of two replicas."""
    front = free_port()
    config = (Path(__file__).parents[1] / "deploy" / "nginx.conf").read_text()
    for fixed, port in zip((8001, 8002, 8080), (*replica_ports, front), strict=True):
        config = config.replace(f"127.0.0.1:{fixed}", f"127.0.0.1:{port}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "conf").write_text(f"daemon off; pid pid; events {{}} http {{ {config} }}")
        with subprocess.Popen(
            ["nginx", "-p", folder, "-c", "conf", "-e", f"{folder}/log"]
        ) as proxy:
            try:
                time.sleep(0.5)
                yield f"http://127.0.0.1:{front}"
            finally:
                proxy.terminate()


async def restarts(start, texts):
    replica_ports = free_port(), free_port()
    outcomes, running = Counter(), True

    async def client(session):
        while running:
            outcomes[(await post(session, front, random.choice(texts)))[0]] += 1

    def restart_in_turn(stack, replicas):
        for index in 0, 1, 0, 1:
            time.sleep(2)
            replicas[index].stop()
            replicas[index] = stack.enter_context(start(port=replica_ports[index]))

    with ExitStack() as stack:
        replicas = [stack.enter_context(start(port=port)) for port in replica_ports]
        front = stack.enter_context(nginx(replica_ports))
        async with connect() as session:
            clients = asyncio.gather(*(client(session) for _ in range(16)))
            await asyncio.to_thread(restart_in_turn, stack, replicas)
            running = False
            await clients
    print(f"Two replicas behind nginx, each restarted twice: {dict(outcomes)}")


def main(description, *trials):
    """Each trial is given a function that starts a server, and news sentences."""
    by_name = {trial.__name__: trial for trial in trials}
    parser = data.parser(description)
    parser.add_argument("--target", default=PAIR["target"])
    parser.add_argument("--trials", nargs="+", choices=by_name, default=list(by_name))
    parser.set_defaults(model=None)
    given = parser.parse_args()
    PAIR["target"] = given.target
    texts = data.load(given.data, data.NEWS[0], 3000).sources

    def start(*flags, database="none", **options):
        model = ["--model", given.model] if given.model else []
        return Server(*model, "--cache-size", 0, "--database", database, *flags, **options)

    for name in given.trials:
        asyncio.run(by_name[name](start, texts))


if __name__ == "__main__":
    main(__doc__, overload, soak, restarts)
