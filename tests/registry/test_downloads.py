"""Models on first use, from a real web server on the loopback interface that can misbehave."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from attendo import Translator
from attendo.core.bundle import MANIFEST
from attendo.core.errors import Cancelled, InvalidRequest, ModelError, Unavailable
from attendo.registry import catalogue, exporting, inventory, mirror, sources
from attendo.schema import TranslateRequest
from attendo_export.templates import SHAPES
from tests.support import mozilla
from tests.support.process import BIN

pytestmark = pytest.mark.slow

MODEL = "/models/model.gz"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = (self.server.folder / self.path[1:]).read_bytes()
        self.server.faults.get(self.path, Handler.answer)(self, content)

    def answer(self, content, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pairs = "en-de", "fr-en", "en-zh", "en-zh_hant"
    return mozilla.write_mirror(tmp_path_factory.mktemp("mirror"), SHAPES["tiny"], pairs)


@pytest.fixture
def web(folder, monkeypatch):
    monkeypatch.setattr(mirror, "PAUSES", (0,))
    for module in sources, inventory, exporting:  # as in an install without torch
        monkeypatch.setattr(module, "can_export", lambda: False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.asked, server.faults = folder, [], {}
        server.url, server.handle_error = f"http://127.0.0.1:{server.server_port}", lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def translator(web, tmp_path):
    with Translator(mirror=web.url, cache_dir=tmp_path) as translator:
        yield translator


def models_for(translator, source, target):
    return [each.model.name for each in translator.router.route(source, target).directions]


def test_pairs_are_offered_at_once_and_fetched_on_first_use(translator, web, tmp_path):
    pairs = {(p.source, p.target): p for p in translator.languages().pairs}
    assert (len(pairs), web.asked) == (7, ["/db/models.json"])
    assert pairs["fr", "zh-Hant"].models == ["firefox/fr-en", "firefox/en-zh_hant"]
    assert models_for(translator, "fr", "zh-Hant") == pairs["fr", "zh-Hant"].models
    installed = {(p.source, p.target) for p in translator.languages().pairs if p.installed}
    assert installed == {("fr", "en"), ("en", "zh-Hant"), ("fr", "zh-Hant")}
    with pytest.raises(InvalidRequest, match="de-en is not served"):
        models_for(translator, "de", "en")

    web.asked.clear()
    for options, count in ({"offline": True}, 3), ({"pair": "fr-en"}, 1):
        with Translator(mirror=web.url, cache_dir=tmp_path, **options) as later:
            later.warm_up()
            assert len(later.languages().pairs) == count
    assert not web.asked


def trickle(handler, content):
    handler.answer(b"", **{"Content-Length": len(content)})
    for start in range(100):
        handler.wfile.write(content[start : start + 1])
        time.sleep(0.02)


FAULTS = {
    "breaks off": lambda h, c: h.answer(c[:9999], **{"Content-Length": len(c)}),
    "corrupt": lambda h, c: h.answer(c[:9999] + bytes(50) + c[10049:]),
    "does not match its hash": lambda h, c: h.answer(gzip.compress(b"another model")),
    "is larger than": lambda h, c: h.answer(c + c),
    "HTTP 404": lambda h, c: h.answer(b"", 404),
    "redirects out": lambda h, c: h.answer(
        b"", 302, Location=h.server.url.replace("127.0.0.1", "localhost") + MODEL
    ),
    "timed out": lambda h, c: time.sleep(0.6),
    "arrives at under": trickle,
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_download_names_pair_and_cause_and_leaves_nothing(
    translator, web, tmp_path, monkeypatch, cause
):
    assert translator.languages().pairs
    web.faults[MODEL] = FAULTS[cause]
    if cause in ("timed out", "arrives at under"):
        monkeypatch.setattr(mirror, "SILENCE_SECONDS", 0.4)
    with pytest.raises(ModelError, match=f"model for en-de.*{cause}"):
        translator.translate("Hello.", source="en", target="de")
    assert web.asked.count(MODEL) == 2
    assert not [path for path in tmp_path.glob("*/*") if path.is_dir()]


def test_a_second_try_mends_a_passing_fault(translator, web):
    web.faults[MODEL] = lambda h, c: (web.faults.clear(), h.answer(b"", 503))
    assert models_for(translator, "en", "de") == ["firefox/en-de"]


@pytest.mark.parametrize("path", ["../secret", "/etc/hostname", "a/../../b", "//host/x"])
def test_no_path_leaves_the_mirror(folder, path):
    with pytest.raises(mirror.MirrorError, match="not inside the mirror"):
        mirror.Mirror(str(folder)).read(path, 100)


def test_others_go_on_while_a_request_waits_and_it_can_leave(translator, web):
    models_for(translator, "en", "de")
    arrived, release, job = threading.Event(), threading.Event(), translator.engine.job()
    web.faults[MODEL] = lambda h, c: (arrived.set(), release.wait(9), h.answer(c))
    request = TranslateRequest(text="Bonjour.", source="fr", target="en")
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(translator.run_translate, request, job)
        assert arrived.wait(9)
        assert translator.translate("The map.", source="en", target="de").translations[0].models
        job.cancel()
        with pytest.raises(Cancelled):
            waiting.result()
    release.set()
    assert models_for(translator, "fr", "en") == ["firefox/fr-en"]
    assert web.asked.count(MODEL) == 2


def test_an_absent_store_offers_what_is_installed_until_it_is_back(
    translator, web, tmp_path, monkeypatch
):
    monkeypatch.setattr(catalogue, "RETRY_SECONDS", 0)
    models_for(translator, "fr", "en")
    web.faults["/db/models.json"] = FAULTS["HTTP 404"]
    with pytest.raises(ModelError, match=r"No model for en-de.*HTTP 404.*export extra"):
        Translator(mirror=web.url, cache_dir=tmp_path / "empty").warm_up()
    with Translator(mirror=web.url, cache_dir=tmp_path) as later:
        assert len(later.languages().pairs) == 1
        with pytest.raises(InvalidRequest, match="cannot be reached"):
            models_for(later, "en", "zh")
        web.faults.clear()
        assert any(time.sleep(0.02) or len(later.languages().pairs) == 7 for _ in range(200))


def test_listing_never_starts_a_fetch_once_the_server_is_up(web, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "FRESH_SECONDS", 0)
    with Translator(mirror=web.url, cache_dir=tmp_path) as translator:
        translator.warm_up()
        web.faults["/db/models.json"] = FAULTS["HTTP 404"]
        with pytest.raises(Unavailable, match=r"No model is installed.*cannot be reached"):
            any(time.sleep(0.02) or not translator.languages() for _ in range(200))


def test_what_an_older_exporter_made_is_renewed_or_else_still_served(translator, web, tmp_path):
    path = translator.router.route("en", "de").directions[0].model.bundle.folder / MANIFEST
    path.write_text(json.dumps(json.loads(path.read_text()) | {"exporter": 1}))

    def exporter():
        with Translator(mirror=web.url, cache_dir=tmp_path) as later:
            return later.router.models["firefox/en-de"].manifest.exporter

    web.faults[MODEL] = FAULTS["HTTP 404"]
    assert exporter() == 1
    web.faults.clear()
    assert exporter() > 1


def test_a_loaded_model_outlives_its_folder(translator, tmp_path):
    translator.translate("The map.", source="en", target="de")
    shutil.rmtree(translator.router.models["firefox/en-de"].bundle.folder)
    assert translator.score("The map.", "The city.", source="en", target="de").translations


def test_two_processes_fetch_once_with_no_torch(web, tmp_path):
    script = (
        "import sys; sys.modules['torch'] = None; from attendo import Translator;"
        f"Translator(pair='en-de', mirror={web.url!r}, cache_dir={str(tmp_path)!r}).warm_up()"
    )
    children = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    assert [child.wait() for child in children] == [0, 0]
    assert web.asked.count(MODEL) == 1


def test_the_models_command(folder, tmp_path):
    def models(*arguments):
        command = [
            BIN / "attendo",
            "models",
            *arguments,
            "--mirror",
            folder,
            "--cache-dir",
            tmp_path,
        ]
        done = subprocess.run(command, capture_output=True, text=True)
        return " ".join((done.stdout + done.stderr).split())

    assert (
        models("pull", "fr-de") == "fr-en: firefox/fr-en (mpl-2.0) en-de: firefox/en-de (mpl-2.0)"
    )
    assert models("remove", "fr-en") == "Removed firefox/fr-en"
    listed = models("list")
    assert "mpl-2.0 41.3 0.871 installed en-zh" in listed
    assert listed.endswith("fr-en firefox/fr-en 9 mpl-2.0 41.3 0.871 available")


def test_the_exporter_ends_with_its_parent(tmp_path):
    files = mozilla.write_model(tmp_path / "files", SHAPES["tiny"])
    command = [
        BIN / "attendo",
        "translate",
        "--target=de",
        f"--model={files}",
        "--precision=float32",
    ]
    environment = os.environ | {"ATTENDO_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as parent:
        assert "Exporting" in parent.stderr.readline()
        parent.kill()
        assert "Wrote" not in parent.stderr.read()  # which ends when the child does
    assert not [path for path in tmp_path.glob("format-*/*") if path.is_dir()]
