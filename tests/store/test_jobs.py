from concurrent.futures import ThreadPoolExecutor

import pytest

from attendo.core.errors import NotFound
from attendo.store import jobs as module
from attendo.store.opening import Store
from attendo.store.records import Outcome, this_month

DONE = Outcome(source="en", target="de")


def test_each_job_is_claimed_once(store):
    ids = [store.jobs.add("ana", "a.txt", b"cat").id for _ in range(12)]
    with ThreadPoolExecutor(4) as replicas:
        claims = replicas.map(lambda _: list(iter(store.jobs.claim, None)), range(4))
    assert sorted(claim.id for each in claims for claim in each) == sorted(ids)


def test_owners_take_turns(store):
    for owner in "aaabbc":
        store.jobs.add(owner, "a.txt", b"cat")
    served = ""
    while claim := store.jobs.claim():
        served += claim.owner
        store.jobs.finish(claim, DONE)
    assert served == "abcaba"


def test_an_abandoned_job_is_taken_up_and_counts_once(store, monkeypatch):
    jobs, id = store.jobs, store.jobs.add("ana", "a.txt", b"cat", characters=3).id
    monkeypatch.setattr(module, "LEASE_SECONDS", -1)
    stale, fresh = jobs.claim(), jobs.claim()
    assert [jobs.renew(stale, 0.9), jobs.renew(fresh, 0.5)] == [False, True]
    assert jobs.status("ana", id).progress == 0.5
    endings = (stale, b"stale"), (fresh, b"Katze"), (fresh, b"again")
    assert [jobs.finish(claim, DONE, result) for claim, result in endings] == [False, True, False]
    assert (jobs.content(id), jobs.claim()) == (b"Katze", None)
    assert store.keys.used(this_month()) == {"ana": 3}


def test_a_job_that_keeps_killing_its_server_fails_but_clean_stops_are_free(store, monkeypatch):
    jobs, id = store.jobs, store.jobs.add("ana", "a.txt", b"cat", characters=3).id
    for _ in range(2):
        jobs.release(jobs.claim())
    monkeypatch.setattr(module, "LEASE_SECONDS", -1)
    assert len(list(iter(jobs.claim, None))) == module.MOST_ATTEMPTS
    assert (jobs.status("ana", id).state, store.keys.used(this_month())) == ("failed", {})


def test_only_its_owner_or_its_secret_finds_a_job(store):
    jobs = store.jobs
    plain, shared = jobs.add("ana", "a.txt", b"").id, jobs.add("ana", "a.txt", b"", secret="s").id
    assert jobs.status(None, shared, "s") == jobs.status("ana", shared)
    for asked in ("bob", plain), (None, plain, ""), (None, shared, "é"), ("bob", shared, "s"):
        with pytest.raises(NotFound):
            jobs.status(*asked)
    with pytest.raises(NotFound):
        jobs.delete("bob", plain)


def test_deleted_and_expired_jobs_lose_their_files(store, url):
    jobs, deleted = store.jobs, store.jobs.add("ana", "a.txt", b"cat").id
    claim = jobs.claim()
    jobs.delete("ana", deleted)
    assert [jobs.renew(claim, 0), jobs.finish(claim, DONE)] == [False, False]
    expired, kept = jobs.add("ana", "a.txt", b"cat").id, jobs.add("ana", "a.txt", b"dog").id
    Store(url, job_hours=0).jobs.finish(jobs.claim(), DONE)
    jobs.delete_expired()
    assert [each.id for each in jobs.all("ana")] == [kept]
    for id in deleted, expired:
        with pytest.raises(NotFound):
            jobs.content(id)
