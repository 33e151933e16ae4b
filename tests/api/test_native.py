import json
import subprocess

import pytest

from tests.support import sentences
from tests.support.process import BIN

ASK = {"text": "It is late.", "target": "de"}
JSON = {"Content-Type": "application/json"}


def events(response):
    messages = [message.split("\n") for message in response.text.strip().split("\n\n")]
    return [(name[7:], json.loads(data[6:])) for name, data in messages]


def test_translates(server):
    (found,) = server.client.post("/v1/translate", json=ASK | {"source": "en"}).json()[
        "translations"
    ]
    assert 0.5 < found.pop("confidence") < 1
    assert found == {
        "text": "Es ist spät.",
        "source": "en",
        "target": "de",
        "models": ["google-t5/t5-small"],
        "warnings": [],
    }


def test_describes_itself(server):
    pairs = server.client.get("/v1/languages").json()["pairs"]
    assert [pair["target"] for pair in pairs] == ["de", "fr", "ro"]
    (model,) = server.client.get("/v1/models").json()["models"]
    assert (model["licence"], model["precision"], model["device"]) == ("apache-2.0", "int8", "cpu")
    found = server.client.post("/v1/detect", json={"text": ["Où est la gare la plus proche ?"]})
    assert found.json()["detections"][0]["language"] == "fr"


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"content": '{"text": ', "headers": JSON}, 400, "not valid JSON"),
        ({"content": b'{"text": "\xff"}', "headers": JSON}, 400, "UTF-8"),
        ({"content": '{"text": "\\ud800", "target": "de"}', "headers": JSON}, 422, "surrogate"),
        ({"data": ASK}, 415, "Content-Type: application/json"),
        ({"json": ASK | {"beamsize": 2}}, 422, "'beamsize' is not a known field"),
        ({"json": ASK | {"target": "german"}}, 422, "not a language tag"),
        ({"json": ASK | {"source": "fr"}}, 422, "fr-de is not served. Served: en-de"),
        ({"json": ASK | {"model": "../other"}}, 422, "is not served"),
        ({"json": ASK | {"beam_size": 17}}, 422, "at most 16"),
        ({"json": ASK | {"text": ["a"] * 1001}}, 413, "1,001 texts"),
        ({"json": ASK | {"text": "a" * 100_001}}, 413, "100,001 characters"),
        ({"content": b" " * (2**21 + 1), "headers": JSON}, 413, "2,097,152 bytes"),
        ({"content": iter([b" " * 2**20] * 3), "headers": JSON}, 413, "2,097,152 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(server, request_, status, cause):
    response = server.client.post("/v1/translate", **request_)
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["status"]) == (status, status)
    assert cause in response.json()["detail"]


def test_streams_sentences_in_order(server):
    ask = ASK | {"text": " ".join(sentences.some(20))}
    *parts, (_, whole), done = events(server.client.post("/v1/translate/stream", json=ask))
    assert [name for name, _ in parts] == ["sentence"] * 20
    assert "".join(part["text"] for _, part in parts) == whole["text"]
    assert (
        whole["text"]
        == server.client.post("/v1/translate", json=ask).json()["translations"][0]["text"]
    )
    assert done == ("done", {})
    assert (
        server.client.post("/v1/translate/stream", json=ask | {"target": "ja"}).status_code == 422
    )


def test_translates_an_upload(server):
    upload = {"file": ("süß; x=1.md", b"# The *dog*")}
    response = server.client.post("/v1/files", files=upload, data={"target": "de"})
    assert response.text == "# Der *Hund*"
    assert response.headers["content-disposition"].endswith("''s%C3%BC%C3%9F%3B%20x%3D1.de.md")
    huge = {"file": ("a.txt", bytes(21 * 2**20))}
    assert server.client.post("/v1/files", files=huge, data={"target": "de"}).status_code == 413


def test_schemathesis_finds_no_server_error(server, tmp_path):
    command = [BIN / "schemathesis", "run", f"{server.url}/openapi.json", "--seed", "0"]
    command += ["--checks", "not_a_server_error", "--max-examples", "30"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout
