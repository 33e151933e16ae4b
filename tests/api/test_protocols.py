"""Real clients, and requests shaped as real applications send them."""

from urllib.error import HTTPError

import deepl
import pytest
from deep_translator import LibreTranslator
from deep_translator.exceptions import AuthorizationException
from libretranslatepy import LibreTranslateAPI

KEY = "first-key"


def test_deepl_python(locked_server):
    client = deepl.DeepLClient(KEY, server_url=locked_server.url)
    late, dog = client.translate_text(["It is late.", "The dog"], target_lang="DE")
    assert (late.text, late.detected_source_lang, dog.billed_characters) == (
        "Es ist spät.",
        "EN",
        7,
    )
    tagged = client.translate_text(
        "The <b>dog</b> likes <k>the cat</k>.",
        target_lang="FR",
        tag_handling="xml",
        ignore_tags=["k"],
    )
    assert tagged.text == "Le <b>chien</b> aime <k>the cat</k>."
    wrapped = client.translate_text("It is\nlate.", target_lang="DE", split_sentences="nonewlines")
    assert wrapped.text == "Es ist spät."
    assert [language.code for language in client.get_source_languages()] == ["EN"]
    assert [language.code for language in client.get_target_languages()] == ["DE", "FR", "RO"]
    assert not client.get_usage().any_limit_reached
    assert client.get_glossary_languages() == []


def test_deepl_python_errors(locked_server):
    with pytest.raises(deepl.AuthorizationException):
        deepl.DeepLClient("wrong", server_url=locked_server.url).get_usage()
    client = deepl.DeepLClient(KEY, server_url=locked_server.url)
    assert client.translate_text("The dog", target_lang="DE", formality="prefer_more").text
    for options, cause in [
        ({"formality": "more"}, "formality"),
        ({"glossary": "stored", "source_lang": "EN"}, "glossary_id"),
        ({"target_lang": "JA"}, "No served model translates into 'ja'"),
    ]:
        with pytest.raises(deepl.DeepLException, match=cause) as raised:
            client.translate_text("The dog", **{"target_lang": "DE"} | options)
        assert raised.value.http_status_code == 400


def test_libretranslatepy(locked_server):
    client = LibreTranslateAPI(locked_server.url, KEY)
    assert client.translate("It is late.", "en", "de") == "Es ist spät."
    assert client.detect("Wo ist der nächste Bahnhof?")[0]["language"] == "de"
    assert {"code": "de", "name": "German", "targets": ["de"]} in client.languages()
    for key, target, status in (KEY, "ja", "400"), ("wrong", "de", "403"), (None, "de", "400"):
        with pytest.raises(HTTPError, match=status):
            LibreTranslateAPI(locked_server.url, key).translate("Hi", "en", target)


def test_deep_translator(locked_server):
    def translate(key):
        options = {"source": "en", "target": "de", "api_key": key}
        return LibreTranslator(**options, custom_url=f"{locked_server.url}/").translate(
            "It is late."
        )

    assert translate(KEY) == "Es ist spät."
    with pytest.raises(AuthorizationException):
        translate("wrong")


def test_mastodon(server):
    english = next(each for each in server.client.get("/languages").json() if each["code"] == "en")
    assert english["targets"] == ["de", "en", "fr", "ro"]
    link = '<a href="https://a.example/b" translate="no"><span>https://</span><span>a.example/b</span></a>'
    post = f'<p>The dog <span translate="no">:wave:</span> is old.<br>{link}</p>'
    ask = {"q": [post, ""], "source": "auto", "target": "de", "format": "html", "api_key": None}
    found = server.client.post("/translate", json=ask).json()
    expected = post.replace("The dog", "Der Hund").replace("is old", "ist alt")
    assert found["translatedText"] == [expected, ""]
    assert [each["language"] for each in found["detectedLanguage"]] == ["en", "en"]


def test_weblate(server):
    ask = {"api_key": "", "q": ["test", "Open [X5X] now."], "source": "en", "target": "de"}
    assert "[X5X]" in server.client.post("/translate", json=ask).json()["translatedText"][1]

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
    (found,) = server.client.post("/v2/translate", json=ask).json()["translations"]
    assert found["text"].index('<x id="5"></x> ') < found["text"].index(' <x id="9"></x>')
    assert server.client.get("/v3/languages", params={"resource": "glossary"}).json() == []
    listed = server.client.get("/v3/languages", params={"resource": "translate_text"}).json()
    assert [each["lang"] for each in listed if each["usable_as_target"]] == ["de", "fr", "ro"]


def test_discourse(server):
    assert (
        server.client.post("/detect", data={"q": "The dog is old."}).json()[0]["language"] == "en"
    )
    ask = {
        "q": "<p>The dog</p>",
        "source": "en",
        "target": "de",
        "format": "html",
        "alternatives": 2,
    }
    found = server.client.post("/translate", data=ask).json()
    assert found == {"translatedText": "<p>Der Hund</p>", "alternatives": []}
    assert server.client.get("/frontend/settings").json()["charLimit"] == 100_000


@pytest.mark.parametrize(
    "body", ["{", "[]", '{"q": ""}', '{"q": 1, "text": 1}', '{"q": "\\ud800"}']
)
def test_errors_have_each_protocols_shape(server, body):
    for path, field in ("/translate", "error"), ("/v2/translate", "message"):
        response = server.client.post(
            path, content=body, headers={"Content-Type": "application/json"}
        )
        assert (response.status_code, type(response.json()[field])) == (400, str)
