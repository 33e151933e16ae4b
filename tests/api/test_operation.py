"""What an operator relies on."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from attendo.api.service import Service
from attendo.api.settings import ServerSettings
from attendo.core.errors import Unavailable
from tests.support import sentences
from tests.support.process import BIN, Server

SMALL = {"text": "The secret is late.", "source": "en", "target": "de"}
LARGE = SMALL | {"text": sentences.ALL, "beam_size": 8}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def accepted(server):
    return server.client.get("/health").json()["requests"]


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.client.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


@pytest.fixture(scope="module")
def tight_server(bundle):
    limits = "--queue-seconds", 0.5, "--deadline-seconds", 4, "--cache-size", 0, "--threads", 1
    with Server("--model", bundle, *limits, "--cors-origins", "https://app.example") as server:
        yield server


@pytest.mark.parametrize("path", ["translate", "translate/stream", "score", "detect", "files"])
@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer first-ke"}, {"Authorization": b"\xff"}]
)
def test_work_needs_a_key(locked_server, path, headers):
    response = locked_server.client.post(f"/v1/{path}", json=SMALL, headers=headers)
    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_logs_carry_an_id_but_no_text_or_key(locked_server):
    headers = {"Authorization": "Bearer second-key", "X-Request-ID": "trace-7"}
    response = locked_server.client.post("/v1/translate", json=SMALL, headers=headers)
    assert (response.status_code, response.headers["x-request-id"]) == (200, "trace-7")
    locked_server.client.post("/translate?api_key=first-key&q=secret&source=en&target=secret")
    locked_server.client.get("/secret")
    eventually(lambda: '"status": 404' in locked_server.log)
    lines = list(map(json.loads, locked_server.log.splitlines()))
    assert any(line.get("request_id") == "trace-7" and line["status"] == 200 for line in lines)
    for leak in "secret", "first-key", "second-key":
        assert leak not in locked_server.log + locked_server.client.get("/metrics").text


def test_cors_is_off_unless_asked_for(server, tight_server):
    for each, allowed in (server, None), (tight_server, "https://app.example"):
        response = each.client.get("/v1/models", headers={"Origin": "https://app.example"})
        assert response.headers.get("access-control-allow-origin") == allowed


def test_metrics_count_the_work(server):
    for _ in range(2):
        server.client.post("/v1/translate", json=SMALL)
    assert metric(server, "attendo_requests_total", route="/v1/translate", status="200") >= 2
    assert metric(server, "attendo_sentences_total", outcome="cache_hit") >= 1
    assert metric(server, "attendo_tokens_total", side="target") > 0
    assert metric(server, "attendo_phase_seconds_count", phase="translate") >= 2
    assert metric(server, "attendo_ready") == 1


def test_a_full_queue_refuses_and_a_deadline_stops_work(tight_server):
    post = tight_server.client.post
    with ThreadPoolExecutor(2) as clients:
        late = clients.submit(post, "/v1/translate", json=LARGE)
        streamed = clients.submit(post, "/v1/translate/stream", json=LARGE | {"target": "fr"})
        eventually(lambda: accepted(tight_server) == 2 or late.done() or streamed.done())
        refusals = [post("/v1/translate", json=LARGE) for _ in range(2)]
        assert tight_server.client.get("/health/ready").status_code == 200
    assert any(r.status_code == 429 and int(r.headers["retry-after"]) >= 1 for r in refusals)
    assert late.result().status_code == 504
    assert "event: error" in streamed.result().text
    assert post("/v1/translate", json=SMALL).status_code == 200


def test_work_stops_when_its_client_leaves(tight_server):
    before = metric(tight_server, "attendo_requests_total", status="499")
    with pytest.raises(httpx.ReadTimeout):
        tight_server.client.post("/v1/translate", json=LARGE, timeout=0.5)
    eventually(lambda: metric(tight_server, "attendo_requests_total", status="499") == before + 1)
    assert tight_server.client.get("/health").json()["waiting_sentences"] == 0


def test_sigterm_finishes_accepted_requests(bundle):
    with Server("--model", bundle) as server, ThreadPoolExecutor(1) as clients:
        ask = SMALL | {"text": sentences.some(300)}
        pending = clients.submit(server.client.post, "/v1/translate", json=ask)
        eventually(lambda: accepted(server))
        server.process.terminate()
        eventually(lambda: server.client.get("/health/ready").status_code == 503)
        assert server.client.post("/v1/translate", json=SMALL).status_code == 503
        assert len(pending.result().json()["translations"]) == 300
        assert server.process.wait(30) == 0


def test_readiness_follows_loading_and_the_workers(bundle):
    service = Service(ServerSettings(model=[str(bundle)]))
    with pytest.raises(Unavailable, match="still loading"):
        service.translator  # noqa: B018
    translator = service.load()
    assert service.state == "ready"
    translator.close()
    assert service.state == "broken"


def test_starts_from_the_cache_with_no_hub_and_no_torch(bundle, cache_dir):
    environment = {
        "ATTENDO_CACHE_DIR": str(cache_dir),
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": "/nowhere",
    }
    with Server(environment=environment | {"PYTHONPROFILEIMPORTTIME": "1"}) as server:
        assert server.client.post("/v1/translate", json=SMALL).status_code == 200
        assert "onnxruntime" in server.log
        assert "torch" not in server.log
        assert "huggingface" not in server.log


def test_a_failed_start_is_one_message(server, bundle, tmp_path):
    for flags, cause in [
        (["--model", bundle, "--port", server.port], "Address already in use"),
        (
            ["--model", tmp_path / "nothing", "--port", 0, "--cache-dir", tmp_path],
            "neither a folder",
        ),
        (["--port", 70000], "port: Input should be less than"),
        (["--model", bundle, "--port", 0, "--device", "cuda:7"], "cuda"),
    ]:
        ended = subprocess.run(
            [BIN / "attendo", "serve", *map(str, flags)], capture_output=True, text=True
        )
        assert ended.returncode == 1
        assert cause in ended.stderr.splitlines()[-1]
        assert "Traceback" not in ended.stderr
