import pytest

from attendo.core.errors import InvalidRequest, NotFound, QuotaSpent, StoreUnavailable
from attendo.store.accounts import ANYONE, Accounts, Charge
from attendo.store.opening import Store
from attendo.store.records import this_month
from tests.support.serving import eventually


def synced(store, fixed=()):
    accounts = Accounts(store, fixed)
    accounts.sync()
    return accounts


def spend(accounts, account, characters):
    with Charge(accounts, account) as charge:
        charge.add(characters)


def test_a_keys_life(store):
    accounts = synced(store)
    assert accounts.identify("") == ANYONE
    key = store.keys.create("shop", 100)
    assert key not in repr(store.keys.all())
    accounts.sync()
    shop = accounts.identify(key)
    assert (shop.name, shop.quota, accounts.identify("")) == ("shop", 100, None)

    rotated = store.keys.rotate("shop")
    accounts.sync()
    assert (accounts.identify(key), accounts.identify(rotated)) == (None, shop)

    store.keys.revoke("shop")
    accounts.sync()
    assert (accounts.identify(rotated), accounts.identify("")) == (None, None)

    successor = store.keys.create("shop")
    assert synced(store).identify(successor).owner != shop.owner


def test_wrong_names_are_refused(store):
    store.keys.create("shop")
    for name in "shop", "", 'a"b', "a\nb":
        with pytest.raises(InvalidRequest):
            store.keys.create(name)
    with pytest.raises(NotFound):
        store.keys.revoke("other")


def test_replicas_share_a_quota_and_only_finished_work_counts(store):
    key = store.keys.create("shop", 100)
    first, second = synced(store), synced(store)
    shop = first.identify(key)
    with Charge(first, shop) as running:
        running.add(60)
        with pytest.raises(QuotaSpent, match="40 left of its 100"):
            spend(first, shop, 41)
        running.is_due = False
    spend(first, shop, 70)
    for accounts in first, first, second:
        accounts.sync()
    with pytest.raises(QuotaSpent):
        spend(second, shop, 31)
    spend(second, shop, 30)
    second.sync()
    assert store.keys.used(this_month()) == {shop.owner: 100}
    assert store.keys.used("1999-01") == {}


@pytest.mark.slow
def test_an_outage_neither_stops_nor_unlocks_and_loses_no_usage(postgres):
    url = postgres.new_database()
    key = Store(url).keys.create("shop")
    accounts = synced(Store(url))
    postgres.stop()
    try:
        spend(accounts, shop := accounts.identify(key), 7)
        accounts.sync()
        assert accounts.store_state == "failing"
        assert (accounts.identify(key), accounts.identify("")) == (shop, None)
        late = synced(Store(url), ["fixed"])
        assert late.identify("fixed").name == "env-1"
        with pytest.raises(StoreUnavailable):
            late.identify("")
    finally:
        postgres.start()
    eventually(lambda: accounts.sync() or accounts.store_state == "ok")
    assert Store(url).keys.used(this_month()) == {shop.owner: 7}
