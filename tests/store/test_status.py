"""Fill rates, expectations and held-back changes, as `status` and `accept` show them."""

import json

import pytest

from artnet.extraction.statements import to_statements
from artnet.store.checks import Check, failures, keep_expectations
from artnet.store.frontier import Frontier
from artnet.store.record import Record
from artnet.store.runs import Runs
from artnet.store.values import Content, FrontierEntry, Hold, Outcome
from support.stores import facts, put

HOST = "http://a.example"
OFFERS, PRICE = "schema:offers", "schema:offers > schema:price"


@pytest.fixture
def status(cli, location):
    return lambda *args, **options: cli("status", "--store", location, *args, **options)


def film(store, number, offers, prices):
    fills = [("", OFFERS, int(offers > 0), 1, "")]
    if offers:
        fills.append(("", PRICE, prices, offers, "" if prices == offers else "not a number: n/a"))
    put(store, f"{HOST}/{number}", kind="film", filled={OFFERS: offers > 0}, fills=fills)


def listing(store, products, named, kind="source"):
    records = {f"urn:sku:{number}": "product" for number in range(products)}
    said = [fact for iri in records for fact in facts(iri, {"schema:sku": iri})]
    fills = [("product", "", int(products > 0), 1, "")]
    fills += [("product", "schema:name", named, products, "")] * bool(products)
    put(store, f"{HOST}/{kind}", said, kind=kind, records=records, fills=fills)


def propose(store, url, name, reason="it lost most of its facts"):
    said = to_statements(facts(url, {"schema:name": name}), url, [])
    proposal = Outcome("done", None, Content(said, title=name, etag="new"), 3600, "rules")
    outcome = Outcome("done", revisit=60, hold=Hold(reason, proposal, name))
    worker = store.test_worker
    lease = Frontier(store.db).take(worker, FrontierEntry(url, HOST, "page"))
    Record(store.db).settle(lease, worker.id, worker.run, outcome)


def test_a_nested_field_has_a_rate_and_a_warning_that_outlives_a_reset(store, status):
    for prices in (2, 0):
        for number in range(4):
            film(store, number, 2, prices)
        shares = [(f.field, f.filled, f.pages, f.dried_up) for f in store.reports.fields()]
        assert shares == [(OFFERS, 4, 4, False), (PRICE, 4 * prices, 8, not prices)]
    Runs(store.db).leave(store.test_worker, "finished")
    store.hosts.reset(store.hosts.id(HOST))
    assert f"Warning: {PRICE} of film" in status().stdout


def test_a_records_fields_are_counted_by_record(store, status):
    listing(store, 300, 299)
    listing(store, 0, 0, "source.next-3fa2c1")
    shares = [(f.owner, f.field, f.percent) for f in store.reports.fields()]
    assert shares == [
        ("product (record)", "each", "100%"),
        ("product (record)", "schema:name", ">99%"),
    ]
    listing(store, 300, 0)
    assert "Warning: schema:name of product (record)" in status().stdout
    listing(store, 0, 0)
    assert "Warning: each of product (record)" in status().stdout


def test_a_check_fails_below_the_least_share_of_pages(store, status):
    keep_expectations(store, {HOST: ([("film", "", PRICE, 0.9)], [])})
    for number in range(10):
        film(store, number, 3, 0 if number == 0 else 2)
    assert "Failed" not in status("--check").stdout
    film(store, 1, 0, 0)
    message = "is filled in 80% (8 of 10 pages), and 90% is expected."
    assert message in status("--check", status=1).stdout
    (failure,) = json.loads(status("--format", "json").stdout)["failed_checks"]
    assert (failure["check"], failure["origin"]) == ("filled", HOST)
    for number in range(10):
        film(store, number, 0, 0)
    assert "in 0% (0 of 10 pages)" in failures(store)[0].message
    keep_expectations(store, {HOST: ([], [])})
    assert not failures(store)


def test_a_check_fails_below_the_least_count_and_for_a_host_that_was_given_up(store):
    shares = [("source", "product", "schema:name", 1)]
    keep_expectations(store, {HOST: (shares, [("product", 3)])})
    listing(store, 3, 3)
    assert not failures(store)
    listing(store, 0, 0)
    store.hosts.mark_stopped(store.hosts.id(HOST), "it is down")
    assert [f.check for f in failures(store)] == [Check.FILLED, Check.AT_LEAST, Check.GIVEN_UP]
    assert not failures(store, ["http://other.example"])


def test_the_pages_where_a_field_found_nothing_are_listed_with_the_reason(store, status):
    for number, prices in enumerate((2, 1, 0)):
        film(store, number, 2, prices)
    put(store, f"{HOST}/x", filled={"název": False})
    listed = json.loads(status("--missing", "price", "--format", "json").stdout)
    assert [(row["url"][-1], row["missing"], row["why"]) for row in listed] == [
        ("1", 1, "not a number: n/a"),
        ("2", 2, "not a number: n/a"),
    ]
    assert f"{HOST}/x" in status("--missing", "název").stdout
    assert "No page lacks" in status("--missing", OFFERS).stderr
    assert "Did you mean 'schema:offers'" in status("--missing", "schema:ofers", status=2).stderr


def test_a_held_change_is_shown_and_goes_through_when_accepted(store, status, cli, location):
    first, second = f"{HOST}/film/1", f"{HOST}/person/2"
    for url in (first, second):
        put(store, url, {"schema:name": "Old"})
    before = list(store.graph.triples())
    for url, name in ((first, "Error"), (first, "New"), (first, "New"), (second, "\x1b[2J")):
        propose(store, url, name)
    assert list(store.graph.triples()) == before
    assert [change.visits for change in store.held.all()] == [2, 1]
    assert "2 changes are held back" in status("--check", status=1).stdout
    shown = status("--held").stdout
    assert f'- <{first}> <http://schema.org/name> "Old" .' in shown
    assert "\x1b" not in shown
    assert "is held back" in cli("accept", f"{HOST}/x", "--store", location, status=2).stderr
    cli("accept", f"{HOST}/film/*", "--store", location)
    assert [triple.object for triple in store.graph.triples()] == ['"New"', '"Old"']
    assert store.reports.hosts()[0].due == 1
    put(store, second, {"schema:name": "Old"})
    status("--check")
