"""Real clients, and requests shaped as real applications send them."""

from urllib.error import HTTPError

import pytest
from deep_translator import LibreTranslator
from deep_translator.exceptions import AuthorizationException
from libretranslatepy import LibreTranslateAPI

from tests.support.copying import say

KEY = "first-key"


def test_libretranslatepy(team):
    client = LibreTranslateAPI(team.url, KEY)
    assert client.translate("It is late.", "en", "de") == say("It is late.")
    assert client.detect("Wo ist der nächste Bahnhof?")[0]["language"] == "de"
    assert {"code": "de", "name": "German", "targets": ["de"]} in client.languages()
    for key, target, status in (KEY, "ja", "400"), ("wrong", "de", "403"), (None, "de", "400"):
        with pytest.raises(HTTPError, match=status):
            LibreTranslateAPI(team.url, key).translate("Hi", "en", target)


def test_deep_translator(team):
    def translate(key):
        options = {"source": "en", "target": "de", "api_key": key}
        return LibreTranslator(**options, custom_url=f"{team.url}/").translate("It is late.")

    assert translate(KEY) == say("It is late.")
    with pytest.raises(AuthorizationException):
        translate("wrong")


def test_mastodon(api):
    english = next(each for each in api.get("/languages").json() if each["code"] == "en")
    assert english["targets"] == ["de", "en", "fr", "ro"]
    link = '<a href="https://a.example/b" translate="no"><span>https://</span><span>a.example/b</span></a>'
    post = f'<p>The dog <span translate="no">:wave:</span> is old.<br>{link}</p>'
    ask = {"q": [post, ""], "source": "auto", "target": "de", "format": "html", "api_key": None}
    found = api.post("/translate", json=ask).json()
    expected = post.replace("The dog", say("The dog")).replace("is old", say("is old"))
    assert found["translatedText"] == [expected, ""]
    assert [each["language"] for each in found["detectedLanguage"]] == ["en", "en"]


def test_weblate(api):
    ask = {"api_key": "", "q": ["test", "Open [X5X] now."], "source": "en", "target": "de"}
    assert "[X5X]" in api.post("/translate", json=ask).json()["translatedText"][1]

    ask = {
        "text": ['Copy <x id="5"></x> to <x id="9"></x>.'],
        "source_lang": "EN",
        "target_lang": "DE",
    }
    ask |= {
        "formality": "default",
        "tag_handling": "xml",
        "ignore_tags": ["x"],
        "context": "A menu",
    }
    (found,) = api.post("/v2/translate", json=ask).json()["translations"]
    assert found["text"].index('<x id="5"></x> ') < found["text"].index(' <x id="9"></x>')
    assert api.get("/v3/languages", params={"resource": "glossary"}).json() == []
    listed = api.get("/v3/languages", params={"resource": "translate_text"}).json()
    assert [each["lang"] for each in listed if each["usable_as_target"]] == ["de", "fr", "ro"]


def test_discourse(api):
    assert api.post("/detect", data={"q": "The dog is old."}).json()[0]["language"] == "en"
    ask = {
        "q": "<p>The dog</p>",
        "source": "en",
        "target": "de",
        "format": "html",
        "alternatives": 2,
    }
    found = api.post("/translate", data=ask).json()
    assert found == {"translatedText": "<p>Thi dug</p>", "alternatives": []}
    assert api.get("/frontend/settings").json()["charLimit"] == 100_000


def test_translate_file(team):
    fields = {"source": "en", "target": "de", "api_key": KEY}
    found = team.post("/translate_file", files={"file": ("süß #1.txt", "The dog")}, data=fields)
    url = found.json()["translatedFileUrl"]
    assert (team.get(url).text, url.endswith(".de.txt")) == (say("The dog"), True)
    id, secret, _ = url.rpartition("/")[2].split(".", 2)
    assert team.get(f"/download_file/{id}.{secret[::-1]}.a.txt").status_code == 404
    assert ".docx" in team.get("/frontend/settings").json()["supportedFilesFormat"]


@pytest.mark.parametrize(
    "body", ["{", "[]", '{"q": ""}', '{"q": 1, "text": 1}', '{"q": "\\ud800"}']
)
def test_errors_have_each_protocols_shape(api, body):
    for path, field in ("/translate", "error"), ("/v2/translate", "message"):
        response = api.post(path, content=body, headers={"Content-Type": "application/json"})
        assert (response.status_code, type(response.json()[field])) == (400, str)
