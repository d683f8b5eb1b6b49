import json
from urllib.parse import unquote

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import artnet
from artnet.errors import RefusedError
from artnet.web.addresses import is_public
from artnet.web.urls import normalise, resolve, split_origin

SITE = "http://films.example"


@pytest.mark.parametrize(
    ("given_url", "expected"),
    [
        ("HTTP://Films.Example:80/a/./b/../%7ec%3f?z=1&a=2#top", f"{SITE}/a/~c%3F?a=2&z=1"),
        ("https://films.example:443", "https://films.example/"),
        ("http://films.example:8080/", "http://films.example:8080/"),
        ("http://příklad.example/", "http://xn--pklad-zsa96e.example/"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
        ("http://[2001:DB8:0::1]/", "http://[2001:db8::1]/"),
        ("http://ann:secret@films.example/a@b", f"{SITE}/a@b"),
        ("http://ann:p@ss@films.example/", f"{SITE}/"),
    ],
)
def test_a_url_has_one_spelling(given_url, expected):
    assert artnet.normalise_url(given_url) == expected
    assert artnet.normalise_url(expected) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/a%2fb%25c%26d%2be?q=%2f%25%26%2b+", "/a%2Fb%25c%26d%2Be?q=%2F%25%26%2B+"),
        ("/?flag", "/?flag"),
        ("/?empty=", "/?empty="),
        ("/?id=2&id=1&a", "/?a&id=2&id=1"),
        ("/?a[y]=1&a[x]=2&a[]=3", "/?a%5By%5D=1&a%5Bx%5D=2&a%5B%5D=3"),
        ("/?", "/"),
        ("/a//b/", "/a//b/"),
        ("/a/%2e%2E/b", "/b"),
        ("/?utm_source=x&id=1&fbclid=y&UTM_Medium=z&PHPSESSID=1", "/?id=1"),
        ("/?sid=7&ref=main", "/?ref=main&sid=7"),
        ("/film;jsessionid=A1.node2?id=1", "/film?id=1"),
        ("/a;v=1;JSESSIONID=A/b", "/a;v=1/b"),
        ("/a/b/..;jsessionid=1", "/a/"),
        ('/a b|c^d{e}"f`[g]?h i|^{"\\', "/a%20b%7Cc%5Ed%7Be%7D%22f%60%5Bg%5D?h%20i%7C%5E%7B%22%5C"),
        ("/100%?x=%zz", "/100%25?x=%25zz"),
        ("/žena?q=%e8", "/%C5%BEena?q=%E8"),
        ("/\ud800", "/%EF%BF%BD"),
    ],
)
def test_paths_and_queries_keep_their_meaning(path, expected):
    assert normalise(SITE + path) == normalise(path, SITE) == SITE + expected


def test_a_host_chooses_the_parameters_to_ignore():
    url = f"{SITE}/a;s=1?utm_source=x&sort_by=y"
    assert normalise(url, ignored=["sort_*", "s"]) == f"{SITE}/a?utm_source=x"
    assert normalise(url, ignored=()) == f"{SITE}/a;s=1?sort_by=y&utm_source=x"


@pytest.mark.parametrize(
    "text", ["", "films", "http://[broken", "mailto:a@b.example", "file:///a", "http://a{b/"]
)
def test_what_is_no_web_url_is_refused(text):
    with pytest.raises(artnet.ArtNetError):
        artnet.normalise_url(text)


def test_a_refusal_does_not_repeat_a_password():
    for url in ("ftp://ann:secret@films.example/", "http://ann:secret@[broken"):
        with pytest.raises(RefusedError) as refusal:
            normalise(url)
        assert "secret" not in str(refusal.value)


def test_a_query_is_sent_in_the_encoding_of_its_page():
    assert resolve("/ž?q=ž☃#ž", SITE, "cp1250") == f"{SITE}/%C5%BE?q=%9E%26%239731%3B#%C5%BE"
    assert resolve("?q=ž", SITE, "utf-16-le") == f"{SITE}/?q=%C5%BE"


def test_the_origin_splits_off():
    assert split_origin("http://a:81/b?c=/") == ("http://a:81", "/b?c=/")


PIECES = [*"/?&=;#%.:@[]\\ |+'aZ0ž\t\0", "..", "%2e", "%2F", "%25", "%41", "%3B", "utm_a", ";cfid="]
HOSTS = ["a.example", "A.example.", "xn--a", "1.2.3", "a.0x1", "u:p@h", "[::1]", "a..b", "-", ""]


@settings(max_examples=600)
@given(st.sampled_from(HOSTS), st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12))
def test_normalising_twice_changes_nothing_and_gives_an_iri(host, pieces):
    url = f"http://{host}/{''.join(pieces)}"
    try:
        once = normalise(url)
    except RefusedError:
        return
    assert normalise(once) == once
    # A capital in the scheme keeps a URL off the short cut for those that are plain.
    assert normalise(f"H{once[1:]}") == normalise(f"H{url[1:]}") == once
    assert pyoxigraph.NamedNode(once).value == once


def test_the_web_platform_suite(shared):
    cases = json.loads((shared / "data/url/urltestdata.json").read_text())
    refused, compared = [], 0
    for case in (case for case in cases if isinstance(case, dict)):
        if case.get("failure"):
            with pytest.raises(RefusedError):
                normalise(case["input"], case["base"])
            continue
        assert resolve(case["input"], case["base"]) == case["href"]
        try:
            url = normalise(case["input"], case["base"])
        except RefusedError:
            refused += [case["hostname"]] if case["protocol"] in ("http:", "https:") else []
            continue
        origin, target = split_origin(pyoxigraph.NamedNode(url).value)
        path, _, query = target.partition("?")
        assert (origin, unquote(path)) == (
            f"{case['protocol']}//{case['host']}",
            unquote(case["pathname"]),
        )
        pairs = filter(None, case["search"][1:].split("&"))
        assert sorted(map(unquote, filter(None, query.split("&")))) == sorted(map(unquote, pairs))
        compared += 1
    assert compared + len(refused) == 247
    assert all(set(host) & set('"`{}') for host in refused)


@pytest.mark.parametrize(
    "ip",
    [
        "127.0.0.1",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "192.0.0.9",
        "255.255.255.255",
        "::",
        "::1",
        "[::1]",
        "fe80::1%eth0",
        "fc00::1",
        "fec0::1",
        "ff02::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::7f00:1",
        "64:ff9b:1::1",
        "2002:a00:1::",
        "2001::1",
        "2001:db8::1",
        "localhost",
        "0x7f.1",
    ],
)
def test_addresses_that_are_not_public(ip):
    assert not is_public(ip)


@pytest.mark.parametrize(
    "ip", ["93.184.216.34", "2606:2800::1", "::ffff:5db8:1", "64:ff9b::5db8:1"]
)
def test_addresses_that_are_public(ip):
    assert is_public(ip)
