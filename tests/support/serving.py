"""Real servers on the scripted model: on a thread, which is cheap, or as `attendo serve`.

The model dawdles over every token of a sentence that has the word in `SLOW`.
"""

import json
import os
import sys
import threading
import time
import uuid
from contextlib import contextmanager
from unittest.mock import patch

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from attendo import cli
from attendo.api import server, service
from attendo.api.settings import ServerSettings
from tests.support import copying

SLOW = "slowly"
STUBBORN = "My gym myths fly by shyly."
"""It has no vowel to move, so it comes back unchanged, with a warning."""

COMMAND = sys.executable, "-m", "tests.support.serving", "serve"
PAIR = {"source": "en", "target": "de"}

_OPTIONS = {"timeout": 60, "trust_env": False, "verify": False}  # no certificates to load


def slow_text(sentences):
    """A tenth of a second's work for each."""
    return "\n".join(f"The cat walks {SLOW} to house {number}." for number in range(sentences))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def events(response):
    """Each server-sent event's name and data."""
    messages = [message.split("\n") for message in response.text.strip().split("\n\n")]
    return [(name[7:], json.loads(data[6:])) for name, data in messages]


def metric(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def accepted(client):
    return client.get("/health").json()["requests"]


def new_key(client, quota=None):
    """The key of a newcomer, who has stored and used nothing."""
    key = client.service.store.keys.create(uuid.uuid4().hex, quota)
    client.service.accounts.sync()
    return key


def holding(client, key):
    headers = {"Authorization": f"Bearer {key}"}
    return httpx.Client(base_url=client.url, headers=headers, **_OPTIONS)


def require(found, what):
    """CI installs everything, so there nothing may be skipped."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def _scripted_translator(settings, library):
    translator = copying.copying_translator(None, settings=settings, library=library)
    for model in translator.router.models.values():
        scripted, (slow,) = model.runner.new_state.__self__, model.source_tokenizer.encode(SLOW)

        def script(source, written, usual=scripted.script, slow=slow):
            if slow in source:
                time.sleep(0.01)
            return usual(source, written)

        scripted.script = script
    return translator


@contextmanager
def serving(bundle, **settings):
    """A client, whose `service` is the server's."""
    defaults = {"model": [str(bundle)], "threads": 1, "drain_seconds": 0, "database": "none"}
    running = server.Server(service.Service(ServerSettings(**defaults | settings)))
    with patch.object(service, "Translator", _scripted_translator):
        running.service.load()
    listener = server._listen("127.0.0.1", 0)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    thread = threading.Thread(target=running.run, args=[[listener]], daemon=True)
    thread.start()
    try:
        with httpx.Client(base_url=url, **_OPTIONS) as client:
            client.server, client.service, client.url = running, running.service, url
            yield client
    finally:
        running.should_exit = True
        thread.join()


if __name__ == "__main__":
    service.Translator = _scripted_translator
    cli.main()
