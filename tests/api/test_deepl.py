"""DeepL's own clients, unchanged."""

import io
import os
import shutil
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import deepl
import pytest

from tests.support.copying import say
from tests.support.serving import new_key, require, slow_text

pytestmark = pytest.mark.slow  # they wait for real clocks
PAIR = {"source_lang": "EN", "target_lang": "DE"}
NODE = Path(__file__).with_name("node")


@pytest.fixture
def client(team, monkeypatch):
    hurried = SimpleNamespace(time=time.time, sleep=lambda _: time.sleep(0.05))
    monkeypatch.setattr(deepl.translator, "time", hurried)  # it asks about a document every 5 s
    return deepl.DeepLClient(new_key(team, quota=10_000), server_url=team.url)


def test_text_and_languages(client):
    late, dog = client.translate_text(["It is late.", "The dog"], target_lang="DE")
    assert (late.text, late.detected_source_lang) == (say("It is late."), "EN")
    assert (dog.billed_characters, client.get_usage().character.count) == (7, 18)
    wrapped = client.translate_text("It is\nlate.", **PAIR, split_sentences="nonewlines")
    assert wrapped.text == say("It is late.")
    assert [language.code for language in client.get_source_languages()] == ["EN"]
    assert [language.code for language in client.get_target_languages()] == ["DE", "FR", "RO"]
    assert [pair.target_lang for pair in client.get_glossary_languages()] == ["de", "fr", "ro"]


def test_tags(client):
    def translate(text, **options):
        return client.translate_text(text, **PAIR, tag_handling="xml", **options).text

    assert translate("The <b>dog</b> <k>cat</k>", ignore_tags=["k"]) == "Thi <b>dug</b> <k>cat</k>"
    assert translate("The dog<br>The cat") == "Thi dug<br>Thi cet"
    with pytest.raises(deepl.DeepLException, match="malformed"):
        translate("The dog<br>The cat", tag_handling_version="v2")
    glossary = client.create_glossary("Pets", **PAIR, entries={"red dog": "Fuchs"})
    parts = "<p>The red </p><p>dog runs.</p>"
    assert "Fuchs" not in translate(parts, glossary=glossary)
    assert "Fuchs" in translate(parts, glossary=glossary, non_splitting_tags=["p"])
    inline = "The red <s>dog runs.</s>"
    assert "Fuchs" in translate(inline, glossary=glossary)
    assert "Fuchs" not in translate(inline, glossary=glossary, splitting_tags=["s"])


def test_v2_glossaries(client):
    entries = {"it": "es", "cat": "Kater", '"big"': '"groß, sehr"'}
    glossary = client.create_glossary("Pets", **PAIR, entries=entries)
    assert (glossary.entry_count, glossary.ready) == (3, True)
    assert client.get_glossary_entries(glossary) == entries
    assert client.translate_text("The cat", **PAIR, glossary=glossary).text == "Thi Kater"
    table = client.create_glossary_from_csv(
        "CSV", **PAIR, csv_data='English,German\n"a, b",c,en,de'
    )
    assert client.get_glossary_entries(table) == {"English": "German", "a, b": "c"}
    assert [each.name for each in client.list_glossaries()] == ["Pets", "CSV"]
    client.delete_glossary(glossary)
    with pytest.raises(deepl.GlossaryNotFoundException):
        client.get_glossary(glossary.glossary_id)


def test_v3_glossaries(client):
    def dictionary(target, **entries):
        return deepl.api_data.MultilingualGlossaryDictionaryEntries("EN", target, entries)

    made = client.create_multilingual_glossary(
        "Pets", [dictionary("DE", cat="Kater", cow="Kuh"), dictionary("FR", cat="matou")]
    )
    client.replace_multilingual_glossary_dictionary(made, dictionary("DE", cat="Mieze"))
    client.update_multilingual_glossary_dictionary(made, dictionary("DE", dog="Köter"))
    (found,) = client.get_multilingual_glossary_entries(made, "EN", "DE").dictionaries
    assert deepl.convert_tsv_to_dict(found.entries) == {"cat": "Mieze", "dog": "Köter"}
    french = {"source_lang": "EN", "target_lang": "FR", "glossary": made}
    assert client.translate_text("The cat", **french).text == "Thi matou"
    client.delete_multilingual_glossary_dictionary(made, source_lang="EN", target_lang="FR")
    with pytest.raises(deepl.DeepLException, match="not for en-fr"):
        client.translate_text("The cat", **french)
    assert client.update_multilingual_glossary_name(made, "Animals").name == "Animals"
    client.delete_multilingual_glossary(made)
    assert client.list_multilingual_glossaries() == []


def test_documents_usage_and_quota(client):
    glossary, output = (
        client.create_glossary("Pets", **PAIR, entries={"cat": "Kater"}),
        io.BytesIO(),
    )
    status = client.translate_document(
        b"<p>The cat</p>", output, **PAIR, glossary=glossary, filename="a.html"
    )
    assert (output.getvalue(), status.billed_characters) == (b"<p>Thi Kater</p>", 7)
    usage = client.get_usage().character
    assert (usage.count, usage.limit) == (7, 10_000)

    handle = client.translate_document_upload(b"The dog", **PAIR, filename="a.txt")
    client.translate_document_wait_until_done(handle)
    with pytest.raises(deepl.DeepLException, match="Not found"):
        client.translate_document_get_status(deepl.DocumentHandle(handle.document_id, "guess"))
    assert client.translate_document_download(handle).text == say("The dog")
    with pytest.raises(deepl.DeepLException, match="Not found"):
        client.translate_document_download(handle)

    with pytest.raises(deepl.QuotaExceededException):
        client.translate_text(slow_text(400), **PAIR)
    with pytest.raises(deepl.QuotaExceededException):
        client.translate_document_upload(slow_text(400), **PAIR, filename="a.txt")


def test_errors(team, client):
    with pytest.raises(deepl.AuthorizationException):
        deepl.DeepLClient("wrong", server_url=team.url).get_usage()
    assert client.translate_text("The dog", **PAIR, formality="prefer_more").text
    for options, cause, status in [
        ({"formality": "more"}, "formality", 400),
        ({"glossary": "unknown"}, "No glossary", 404),
        ({"target_lang": "JA"}, "'ja'", 400),
    ]:
        with pytest.raises(deepl.DeepLException, match=cause) as raised:
            client.translate_text("The dog", **PAIR | options)
        assert raised.value.http_status_code == status


def test_the_node_client_runs_a_whole_workflow(team):
    require(shutil.which("node") and (NODE / "node_modules").exists(), "deepl-node")
    command = ["node", NODE / "workflow.js", team.url, new_key(team, quota=60)]
    ended = subprocess.run(
        command, capture_output=True, text=True, env={"PATH": os.environ["PATH"]}
    )
    assert ended.returncode == 0, ended.stderr
