import base64
import subprocess

import pytest

from tests.support import sentences
from tests.support.copying import say
from tests.support.process import BIN
from tests.support.serving import PAIR, STUBBORN, events, new_key, slow_text

ASK = {"text": "It is late.", "target": "de"}
JSON = {"Content-Type": "application/json"}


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
        ({"json": ASK | {"source": "fr"}}, 422, "fr-de is not served"),
        ({"json": ASK | {"model": "../other"}}, 422, "is not served"),
        ({"json": ASK | {"beam_size": 17}}, 422, "at most 16"),
        ({"json": ASK | {"text": ["a"] * 1001}}, 413, "1,001 texts"),
        ({"json": ASK | {"text": "a" * 100_001}}, 413, "100,001 characters"),
        ({"content": b" " * (2**21 + 1), "headers": JSON}, 413, "2,097,152 bytes"),
        ({"content": iter([b" " * 2**20] * 3), "headers": JSON}, 413, "2,097,152 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(api, request_, status, cause):
    response = api.post("/v1/translate", **request_)
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["status"]) == (status, status)
    assert cause in response.json()["detail"]


def test_streams_sentences_in_order(api):
    ask = ASK | {"text": " ".join(sentences.some(20))}
    *parts, (_, whole), done = events(api.post("/v1/translate/stream", json=ask))
    assert [name for name, _ in parts] == ["sentence"] * 20
    assert "".join(part["text"] for _, part in parts) == whole["text"]
    assert whole["text"] == api.post("/v1/translate", json=ask).json()["translations"][0]["text"]
    assert done == ("done", {})
    assert api.post("/v1/translate/stream", json=ask | {"target": "ja"}).status_code == 422


def test_translates_an_upload(api):
    upload = {"file": ("süß; x=1.md", b"The *dog*")}
    response = api.post("/v1/files", files=upload, data={"target": "de"})
    assert response.text == say("The *dog*")
    assert response.headers["content-disposition"].endswith("''s%C3%BC%C3%9F%3B%20x%3D1.de.md")
    two = [("file", ("a.txt", "The cat")), ("file", ("b.txt", "The dog"))]
    assert "one at a time" in api.post("/v1/files", files=two, data=PAIR).text
    huge = {"file": ("a.txt", bytes(21 * 2**20))}
    assert api.post("/v1/files", files=huge, data={"target": "de"}).status_code == 413


def test_an_upload_takes_its_options_and_a_glossary(api):
    upload = {"file": ("a.txt", "The café cat".encode("cp1252"))}
    fields = {"source": "en", "target": "de", "encoding": "cp1252", "model": "", "beam_size": ""}
    as_file = api.post(
        "/v1/files", files=upload | {"glossary": ("t.csv", "cat,Kater")}, data=fields
    )
    as_json = api.post("/v1/files", files=upload, data=fields | {"glossary": '{"cat": "Kater"}'})
    assert as_file.text == as_json.text == f"{say('The café')} Kater"


def test_streams_a_files_progress_then_the_file_and_its_warnings(api):
    def stream(text, target="de"):
        fields = {"source": "en", "target": target}
        return api.post("/v1/files/stream", files={"file": ("a.txt", text)}, data=fields)

    *steps, (_, file), done = events(stream(slow_text(6)))
    shares = [data["progress"] for _, data in steps]
    assert (shares, 0 < shares[0] < 1, done) == (sorted(shares), True, ("done", {}))
    assert (file["name"], base64.b64decode(file["content"]).decode()) == (
        "a.de.txt",
        say(slow_text(6)),
    )
    (warning,) = dict(events(stream(f"The cat\n\n{STUBBORN}")))["file"]["warnings"]
    assert (warning["sentence"], warning["place"]) == (STUBBORN, "line 3")
    plain = api.post("/v1/files", files={"file": ("a.txt", STUBBORN)}, data=PAIR).headers
    assert (plain["attendo-warnings"], plain["attendo-warning-places"]) == ("1", "line%201")
    assert stream("The cat", target="ja").status_code == 422


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(team, tmp_path):
    command = [BIN / "schemathesis", "run", f"{team.url}/openapi.json", "--seed", "0"]
    command += ["--checks", "not_a_server_error", "--max-examples", "10"]
    command += [
        "--header",
        f"Authorization: Bearer {new_key(team)}",
        "--phases",
        "examples,fuzzing",
        "--exclude-path",
        "/v1/score",  # the scripted model cannot score
    ]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout
