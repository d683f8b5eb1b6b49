"""Logins, against a real server but with no Scrapy, which makes them quick."""

import asyncio
from types import SimpleNamespace

import pytest
import yaml

from artnet.access.gateway import Gateway
from artnet.access.login import LoginError
from artnet.access.signs import LogoutLinks
from artnet.errors import ArtNetError, RefusedError
from artnet.network.loading import parse_network
from artnet.web.http import Client
from artnet.web.messages import DownloadError, HttpRequest
from artnet.web.page import Page
from support.crawls import host
from support.members import FORM, LOGIN, PASSWORD, WAYS, Members
from support.server import Reply, redirect

FILMS = [f"film/{n}" for n in range(12)]


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", PASSWORD)


def visit(site, *rounds, login=LOGIN):
    """Fetch each round's paths side by side, and return each page's heading, status or error."""
    text = yaml.safe_dump({"hosts": [{"base_url": site.url, "login": login}]})

    async def one(gateway, path):
        try:
            response = await gateway.fetch(HttpRequest(site.url + path))
        except ArtNetError as error:
            return error
        return Page(response.body, site.url).css("h1::text").get(response.status)

    async def work():
        client, found = Client(), []
        gateway = Gateway(parse_network(text, "n.yaml"), client.send)
        for paths in rounds:
            if callable(paths):
                paths()
            else:
                found += await asyncio.gather(*(one(gateway, path) for path in paths))
        await client.close()
        return found

    return asyncio.run(work())


@pytest.mark.parametrize("lifetime", [2, 5])
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("rule", [{}, {"logged_in": "a[href='/bye']"}])
def test_no_page_is_lost_to_a_session_that_keeps_expiring(serve, way, lifetime, rule):
    site = serve(default=Members(lifetime=lifetime, way=way))
    assert visit(site, FILMS[:6], FILMS[6:], login=LOGIN | rule) == [f"Film {n}" for n in range(12)]
    assert [(hit.method, hit.path) for hit in site.log[:2]] == [("GET", "/door"), ("POST", "/door")]


@pytest.mark.parametrize("way", ["redirect", "form", "403"])
def test_expiry_is_noticed_on_a_site_with_no_logout_link(serve, way):
    site = serve(default=Members(lifetime=4, way=way, menu=""))
    assert visit(site, *([path] for path in FILMS)) == [f"Film {n}" for n in range(12)]


@pytest.mark.parametrize(("menu", "most"), [("<a href=/bye>Sign out</a>", 1), ("", 2)])
@pytest.mark.parametrize("way", ["redirect", "403"])
def test_a_forbidden_page_is_not_taken_for_an_expired_session(serve, way, menu, most):
    site = serve(default=(members := Members(way=way, menu=menu)))
    *staff, last = visit(site, ["film/0"], *[["film/staff"]] * 5, ["film/1"])[1:]
    assert {getattr(each, "reason", each) for each in staff} == {
        403 if way == "403" else "login wall"
    }
    assert (last, members.tries) == ("Film 1", most)


def test_a_page_that_is_really_missing_costs_no_login(serve):
    site = serve({"/gone": Reply("", 404)}, members := Members())
    assert (visit(site, ["gone"], ["gone"]), members.tries) == ([404, 404], 1)


@pytest.mark.parametrize(
    "refusal", [FORM.format(""), Reply("No", 401), "Wrong password", redirect("/door?error=1", 302)]
)
@pytest.mark.parametrize("later", [False, True])
def test_a_wrong_password_is_tried_twice_at_most(serve, refusal, later):
    members = Members()
    members.refusal = refusal

    def change():
        members.password, members.tries = "another", 0
        members.sessions.clear()

    rounds = [FILMS[:1]] * later + [change, FILMS, FILMS]
    outcomes = visit(serve(default=members), *rounds)[later:]
    assert 1 <= members.tries <= 2
    assert all(isinstance(each, LoginError | RefusedError) for each in outcomes)
    assert PASSWORD not in str(outcomes)


def test_a_login_that_the_server_fails_is_sent_twice_at_most(serve):
    members = Members()
    members.password, members.refusal = "another", Reply("", 502)
    outcomes = visit(serve(default=members), ["film/1"] * 4)
    assert [type(each) for each in outcomes] == [DownloadError, *[LoginError] * 3]
    assert members.tries == 2


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("<div id=app></div>", "has no login form"),
        (FORM.replace("name=user", "name=email"), "no field 'user'. It has: email, password"),
        (FORM.replace("action=/door", "action=OTHER"), "would send the password to"),
        (Reply("", 403, {"cf-mitigated": "challenge"}), "bot challenge"),
    ],
)
def test_a_form_that_cannot_be_used_is_never_sent(serve, page, message):
    other = serve()
    site = serve({"/door": page.replace("OTHER", other.url) if isinstance(page, str) else page})
    assert message in str(visit(site, ["film/1"])[0])
    assert (site.paths, other.log) == (["/door"], [])


def test_a_redirect_does_not_take_the_password_to_another_origin(serve):
    other = serve()
    site = serve({"/door": [FORM, redirect(other.url, 307)]})
    assert isinstance(visit(site, ["film/1"])[0], LoginError)
    assert other.log == []


def test_links_that_log_out_are_not_followed(serve):
    site = serve(default=Members())
    outcomes = visit(site, ["bye", "user/logout?t=1"], ["film/1"])
    assert [str(each) for each in outcomes] == [*["link that logs out"] * 2, "Film 1"]


@pytest.mark.parametrize(
    ("path", "leaves"),
    [
        ("/doku.php?id=start&do=logout&sectok=1", True),
        ("/index.php?title=Special:UserLogout", True),
        ("/wp-login.php?action=logout", True),
        ("/users/sign_out", True),
        ("/Account/LogOff.aspx", True),
        ("/odhlásit", True),
        ("/exit?t=9f8e7d6c5b4a", True),
        ("/exit?page=2", False),
        ("/blog-outline", False),
        ("/help/how-to-log-out", False),
        ("/search?q=logout", False),
        ("/", False),
    ],
)
def test_what_counts_as_a_logout_link(path, leaves):
    known = LogoutLinks()
    known.learn(
        Page("<a href=/exit?t=0a1b2c3d4e5f>Log out</a><a href=/>Log out</a>", "http://a.b/c")
    )
    assert (f"http://a.b{path}" in known) == leaves


@pytest.mark.parametrize(
    ("keys", "read"),
    [
        ({"login": LOGIN, "obey_robots": False}, True),
        ({"login": LOGIN}, False),
        ({"obey_robots": False}, False),
    ],
)
def test_a_private_pages_noindex_can_be_overruled(cli, tmp_path, keys, read):
    described = host(SimpleNamespace(url="http://films.example/"), **keys)
    (tmp_path / "n.yaml").write_text(yaml.safe_dump({"hosts": [described]}))
    (tmp_path / "a.html").write_text('<meta name="robots" content="NONE,NOARCHIVE"><h1>Owl</h1>')
    done = cli("extract", "a.html", "--network", "n.yaml", "--url", "http://films.example/film/1")
    assert ("Owl" in done.stdout) == read
