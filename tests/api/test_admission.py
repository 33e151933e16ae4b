"""Sharing the server: lanes, keys' shares, and the limits on bodies and on slow clients."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attendo.api.admission import Admission, Pool
from attendo.api.bodies import count_json_values, parse_form
from attendo.core.errors import Overloaded
from tests.support.serving import PAIR, accepted, eventually, metric, serving, slow_text

pytestmark = pytest.mark.slow  # they wait for real clocks
SHORT = PAIR | {"text": "The cat"}
JSON = {"Content-Type": "application/json"}
MEGABYTE = 2**20


@pytest.fixture(scope="module")
def tight(copying_bundle):
    limits = {"client_seconds": 1, "max_upload_bytes": 4 * MEGABYTE, "max_connections": 40}
    with serving(copying_bundle, **limits) as client:
        yield client


def connect(client, sent=b""):
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=20)
    connection.sendall(sent)
    return connection


def head(path, size, kind="multipart/form-data; boundary=b"):
    lines = f"POST {path} HTTP/1.1", "Host: a", f"Content-Type: {kind}", f"Content-Length: {size}"
    return "\r\n".join([*lines, "", ""]).encode()


def read_to_the_end(connection):
    received = b""
    with suppress(ConnectionResetError):
        while more := connection.recv(MEGABYTE):
            received += more
    return received


def test_a_full_lane_refuses_and_says_when_to_return_but_others_have_room():
    admission = Admission(queue_seconds=80)
    for _ in range(8):
        admission.accept(admission.files, "ana", 1e9, pace=1)
    with pytest.raises(Overloaded) as refusal:
        admission.accept(admission.files, "ana", 1e9, pace=1)
    assert refusal.value.retry_after == 10
    admission.accept(admission.short, "ana", 5, pace=1)
    admission.accept(admission.files, "bob", 1e9, pace=1)
    assert admission.requests == 10


def test_greedy_owners_together_hold_a_bounded_amount():
    pool = Pool()
    for owner in range(100):
        assert pool.take(str(owner), 1, capacity=1000)
        while pool.take(str(owner), 1, capacity=1000):
            pass
    assert pool.total < 3100


def test_short_requests_pass_long_files_and_those_stop_when_their_clients_leave(api):
    text = slow_text(2000).encode()
    body = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n' + text
    for name, value in PAIR.items():
        body += f'\r\n--b\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}'.encode()
    body += b"\r\n--b--\r\n"
    left = metric(api, "attendo_requests_total", status="499")
    with ExitStack() as stack:
        for _ in range(5):
            stack.enter_context(connect(api, head("/v1/files", len(body)) + body))
        eventually(lambda: accepted(api) == 5)
        assert api.post("/v1/translate", json=SHORT).status_code == 200
        assert accepted(api) == 5
    eventually(lambda: metric(api, "attendo_requests_total", status="499") == left + 5)
    assert api.get("/health").json()["waiting_sentences"] == 0


def test_keys_share_no_cache_and_no_counter_shows_that_they_might(team, ana, bob):
    def hits_after(client):
        client.post("/v1/translate", json=PAIR | {"text": "A private word"})
        return metric(team, "attendo_sentences_total", outcome="cache_hit")

    before = hits_after(ana)
    assert [hits_after(bob), hits_after(ana)] == [before, before + 1]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/translate", {"q": [1] * 600_000}, 400),
        ("/v2/translate", {"text": [None] * 300_000}, 413),
        ("/v1/translate", {"glossary": {str(n): 0 for n in range(30_000)}}, 413),
        ("/v1/translate", dict.fromkeys(map(str, range(30_000))), 413),
    ],
    ids=["numbers", "nulls", "terms", "fields"],
)
def test_a_body_of_countless_values_is_refused_unread(api, path, body, status):
    response = api.post(path, content=json.dumps(body), headers=JSON)
    assert (response.status_code, "over 21,000 values" in response.text) == (status, True)


def test_commas_in_a_text_are_not_values_and_fields_in_a_form_are(api):
    assert api.post("/v1/detect", json={"text": '\\", ' * 22_000}).status_code == 200
    assert api.post("/v2/translate", data={"text": ["a"] * 22_000}).status_code == 413


@given(
    st.recursive(
        st.none() | st.text(',[{"\\a'),
        lambda inner: (
            st.lists(inner, min_size=1) | st.dictionaries(st.text(',"\\'), inner, min_size=1)
        ),
        max_leaves=8,
    )
)
def test_values_are_counted_exactly(value):
    def inside(value):
        members = value.values() if isinstance(value, dict) else value
        return sum(1 + inside(each) for each in members) if isinstance(value, dict | list) else 0

    assert count_json_values(json.dumps(value).encode()) == inside(value)


def test_uploads_need_a_permit_which_a_silent_client_loses(tight):
    large = {"files": {"file": ("a.txt", b" " * (2 * MEGABYTE))}, "data": PAIR}
    with connect(tight, head("/v1/files", 3 * MEGABYTE)) as silent:
        eventually(lambda: tight.service.admission.uploads.total)
        refusal = tight.post("/v1/files", **large)
        assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "2")
        assert tight.post("/v1/translate", json=SHORT).status_code == 200
        assert read_to_the_end(silent) == b""
    eventually(lambda: not tight.service.admission.uploads.total)
    assert tight.post("/v1/files", **large).status_code == 413  # for its characters, once read


def test_clients_that_dawdle_are_cut_off_and_one_that_waits_is_not(tight):
    def trickle(start):
        with connect(tight, start) as connection, pytest.raises(ConnectionError):  # noqa: PT012
            for _ in range(200):
                connection.sendall(b"a")
                time.sleep(0.1)

    def read_nothing():
        with connect(tight, b"GET /static/swagger-ui-bundle.js HTTP/1.1\r\n\r\n" * 50) as reader:
            time.sleep(3)
            assert read_to_the_end(reader).count(b"HTTP/1.1 200") < 50

    with ThreadPoolExecutor(4) as clients, connect(tight) as silent:
        starts = b"GET / HTTP/1.1\r\nName: ", head("/v1/translate", 1000, "application/json")
        dawdling = [*(clients.submit(trickle, start) for start in starts)]
        dawdling.append(clients.submit(read_nothing))
        assert tight.post("/v1/translate", json=PAIR | {"text": slow_text(25)}).status_code == 200
        assert read_to_the_end(silent) == b""
    for each in dawdling:
        each.result()


def test_endless_headers_are_refused(api):
    with connect(api) as connection, pytest.raises(ConnectionError):  # noqa: PT012
        connection.sendall(b"GET / HTTP/1.1\r\nName: ")
        for _ in range(100):
            connection.sendall(b"a" * MEGABYTE)


def test_idle_connections_make_way_past_the_limit(tight):
    with ExitStack() as stack:
        idle = [stack.enter_context(connect(tight)) for _ in range(60)]
        for connection in idle:
            connection.sendall(b"GET /health/live HTTP/1.1\r\n\r\n")
        eventually(lambda: len(tight.server.server_state.connections) == 40)


def test_a_deadline_stops_work_that_runs_and_work_that_waits_its_turn(copying_bundle):
    upload = {"files": {"file": ("a.txt", slow_text(200))}, "data": PAIR}
    with serving(copying_bundle, deadline_seconds=0.5) as api, ThreadPoolExecutor(4) as clients:
        answers = clients.map(lambda _: api.post("/v1/files", **upload), range(4))
        assert [answer.status_code for answer in answers] == [504] * 4
        streamed = api.post("/v1/translate/stream", json=PAIR | {"text": slow_text(200)})
        assert streamed.status_code == 504 or "event: error" in streamed.text
        assert api.post("/v1/translate", json=SHORT).status_code == 200


@given(st.text("g%4+&=é", max_size=12))
def test_a_form_is_read_as_the_standard_library_reads_it(text):
    body = f"{'%41' * 3333}{text}"  # across the end of a stretch
    assert parse_form(body.encode()) == parse_qsl(body, keep_blank_values=True)
