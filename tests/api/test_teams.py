"""Keys, quotas, glossaries, memories and jobs, through Attendo's own routes."""

import pytest

from tests.support.copying import say
from tests.support.serving import PAIR, STUBBORN, eventually, metric, serving, slow_text

pytestmark = pytest.mark.slow  # they wait for real clocks
TMX = """<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="en-US"><seg>Sign out</seg></tuv><tuv xml:lang="de"><seg>Zeichen &amp; aus</seg></tuv>
</tu></body></tmx>"""


def create(client, plural, name, content, **fields):
    response = client.post(
        f"/v1/{plural}", files={"file": (name, content)}, data={"name": "Ours"} | fields
    )
    assert response.status_code == 201, response.text
    return response.json()["id"]


def translate(client, text, **options):
    response = client.post("/v1/translate", json=PAIR | {"text": text} | options)
    assert response.status_code == 200, response.text
    return response.json()["translations"][0]


def submit(client, text, name="a.txt", **fields):
    return client.post("/v1/jobs", files={"file": (name, text)}, data=PAIR | fields)


def ended(client, id):
    eventually(lambda: client.get(f"/v1/jobs/{id}").json()["state"] in ("done", "failed"))
    return client.get(f"/v1/jobs/{id}").json()


def used(client):
    return client.get("/v1/usage").json()["characters"]


def test_a_quota_holds_for_every_kind_of_work_and_failures_are_free(team, ana, bob):
    translate(bob, "The cat sleeps on a mat.")
    assert bob.post("/v1/translate", json={"text": "cat", "target": "ja"}).status_code == 422
    usage = bob.get("/v1/usage").json()
    assert (usage["characters"], usage["quota"], used(ana)) == (24, 30, 0)
    assert metric(team, "attendo_characters_total", key=usage["key"]) == 24

    ask, upload = (
        PAIR | {"text": "The cat"},
        {"files": {"file": ("a.txt", "The cat")}, "data": PAIR},
    )
    for refusal in [
        bob.post("/v1/translate", json=ask),
        bob.post("/v1/translate/stream", json=ask),
        bob.post("/v1/score", json=ask | {"translation": "Die Katze"}),
        *(bob.post(path, **upload) for path in ("/v1/files", "/v1/files/stream", "/v1/jobs")),
    ]:
        assert (refusal.status_code, "6 left of its 30" in refusal.text) == (429, True)
    assert bob.post("/translate", json=PAIR | {"q": "The cat"}).status_code == 403
    assert bob.post("/v1/files", files={"file": ("a.html", "<p>A cat</p>")}, data=PAIR).is_success
    assert used(bob) == 29


def test_a_glossary_from_a_spreadsheet_serves_text_files_and_jobs(ana):
    id = create(ana, "glossaries", "terms.csv", "Acme;Acme\r\ncat;Stubentiger\r\n".encode("utf-16"))
    expected = f"{say('The')} Stubentiger {say('likes')} Acme."
    assert translate(ana, "The cat likes Acme.", glossary_id=id)["text"] == expected
    upload = {
        "files": {"file": ("a.txt", "The cat likes Acme.")},
        "data": PAIR | {"glossary_id": id},
    }
    assert ana.post("/v1/files", **upload).text == expected
    job = ended(ana, ana.post("/v1/jobs", **upload).json()["id"])
    assert ana.get(f"/v1/jobs/{job['id']}/result").text == expected

    path = f"/v1/glossaries/{id}"
    added = ana.patch(path, files={"file": ("more.tsv", "cat\tKater")}, data={"name": "New"}).json()
    assert (added["name"], added["entries"]) == ("New", 2)
    assert "Kater" in translate(ana, "The cat", glossary_id=id)["text"]
    ana.put(path, files={"file": ("new.tsv", "dog\tHund")}, data=PAIR)
    entries = ana.get(f"{path}/entries").json()["entries"]
    assert entries == [PAIR | {"text": "dog", "translation": "Hund"}]
    assert ana.delete(path).status_code == 204
    assert (
        ana.post("/v1/translate", json=PAIR | {"text": "a", "glossary_id": id}).status_code == 404
    )


def test_a_correction_stays_and_is_exported(ana):
    id = create(ana, "memories", "ui.tmx", TMX)
    found = translate(ana, "Sign out", memory_id=id)
    assert (found["text"], found["from_memory"], found["models"]) == ("Zeichen & aus", 1, [])
    assert translate(ana, "<a>Sign out</a>", memory_id=id, format="html")["text"] == (
        "<a>Zeichen &amp; aus</a>"
    )
    correction = PAIR | {"text": "Sign out", "translation": "Abmelden"}
    ana.post(f"/v1/memories/{id}/entries", json=correction)
    ana.patch(f"/v1/memories/{id}", files={"file": ("ui.tmx", TMX)})
    assert (
        translate(ana, "The cat\nSign out", memory_id=id)["text"] == f"{say('The cat')}\nAbmelden"
    )
    copy = create(ana, "memories", "copy.tmx", ana.get(f"/v1/memories/{id}/tmx").content)
    assert ana.get(f"/v1/memories/{copy}/entries").json()["entries"] == [correction]


@pytest.mark.parametrize(
    ("plural", "name", "content", "fields", "cause"),
    [
        ("glossaries", "a.tsv", "a\t" + "b" * 300, {}, "200 characters"),
        ("glossaries", "a.tsv", "", {}, "no entries"),
        ("glossaries", "a.tsv", "cat\tKater", {"source": "en"}, "both a source and a target"),
        ("memories", "a.tmx", "<tmx", {}, "line 1"),
    ],
)
def test_a_wrong_file_stores_nothing(ana, plural, name, content, fields, cause):
    data = {"name": "Ours"} | fields
    refusal = ana.post(f"/v1/{plural}", files={"file": (name, content)}, data=data)
    assert (refusal.status_code, cause in refusal.text) == (422, True), refusal.text
    assert ana.get(f"/v1/{plural}").json() == {plural: []}


def test_a_job_gives_its_file_and_counts_once(ana):
    response = submit(ana, 'msgid "The cat"\nmsgstr ""\n', "app.pot")
    assert (response.status_code, response.json()["state"]) == (202, "queued")
    job = ended(ana, response.json()["id"])
    assert (job["state"], job["progress"], job["warnings"], used(ana)) == ("done", 1, [], 7)
    result = ana.get(f"/v1/jobs/{job['id']}/result")
    assert f'msgstr "{say("The cat")}"' in result.text
    assert result.headers["content-disposition"].endswith("app.de.po")
    (warning,) = ended(ana, submit(ana, STUBBORN).json()["id"])["warnings"]
    assert (warning["sentence"], warning["place"]) == (STUBBORN, "line 1")


def test_a_job_shows_progress_and_stops_when_it_is_deleted(team, ana):
    path = f"/v1/jobs/{submit(ana, slow_text(1000)).json()['id']}"
    eventually(lambda: ana.get(path).json()["progress"])
    assert (ana.get(path).json()["state"], ana.get(f"{path}/result").status_code) == (
        "running",
        409,
    )
    assert [ana.delete(path).status_code, ana.get(path).status_code] == [204, 404]
    eventually(lambda: team.get("/health").json()["waiting_sentences"] == 0)
    assert used(ana) == 0


def test_a_wrong_job_is_refused_at_once(ana):
    for name, fields, status in [
        ("a.pdf", {}, 422),
        ("a.docx", {}, 422),
        ("a.txt", {"target": "ja"}, 422),
        ("a.txt", {"glossary_id": "none"}, 404),
    ]:
        assert submit(ana, "The cat", name, **fields).status_code == status
    assert ana.get("/v1/jobs").json() == {"jobs": []}


def test_no_key_can_see_use_or_guess_at_anothers(ana, bob):
    glossary = create(ana, "glossaries", "a.tsv", "cat\tKater")
    memory, job = create(ana, "memories", "a.tmx", TMX), submit(ana, "The cat").json()["id"]
    entry = PAIR | {"text": "cat", "translation": "Hund"}
    attempts = [
        (job, lambda id: bob.get(f"/v1/jobs/{id}")),
        (job, lambda id: bob.get(f"/v1/jobs/{id}/result")),
        (job, lambda id: bob.delete(f"/v1/jobs/{id}")),
        (job, lambda id: bob.get(f"/download_file/{id}..a.txt")),
        (glossary, lambda id: bob.get(f"/v1/glossaries/{id}/entries")),
        (glossary, lambda id: bob.post(f"/v1/glossaries/{id}/entries", json=entry)),
        (glossary, lambda id: bob.patch(f"/v3/glossaries/{id}", json={"name": "Mine"})),
        (glossary, lambda id: submit(bob, "cat", glossary_id=id)),
        (memory, lambda id: bob.get(f"/v1/memories/{id}/tmx")),
        (memory, lambda id: bob.delete(f"/v1/memories/{id}")),
        (memory, lambda id: bob.post("/v1/translate", json=PAIR | {"text": "a", "memory_id": id})),
    ]
    for id, attempt in attempts:
        real, invented = attempt(id), attempt("invented")
        assert (real.status_code, real.text) == (404, invented.text)
    for plural in "glossaries", "memories", "jobs":
        assert [len(each.get(f"/v1/{plural}").json()[plural]) for each in (ana, bob)] == [1, 0]


def test_without_a_store_its_routes_say_what_to_set(api):
    for refusal in [
        submit(api, "The cat"),
        api.post("/v1/glossaries", files={"file": ("a.tsv", "a\tb")}, data={"name": "Ours"}),
        api.get("/v1/jobs/any"),
        api.post("/translate_file", files={"file": ("a.txt", "The cat")}, data=PAIR),
    ]:
        assert (refusal.status_code, "--database" in refusal.text) == (501, True)
    assert api.get("/v3/languages", params={"resource": "glossary"}).json() == []
    assert api.get("/v2/glossaries").json() == {"glossaries": []}


def test_without_keys_nobody_can_list_anothers_job(copying_bundle, tmp_path):
    with serving(copying_bundle, database=f"sqlite:///{tmp_path}/store.db") as client:
        form = {"files": {"file": ("a.txt", "A secret.")}, "data": {"source": "en", "target": "de"}}
        job = client.post("/v1/jobs", **form).json()
        assert client.get("/v1/jobs").json() == {"jobs": []}
        assert client.get(f"/v1/jobs/{job['id']}").status_code == 200
