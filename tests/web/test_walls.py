import gzip
import json

import pytest

from artnet.errors import RefusedError, WallError
from artnet.web.page import Page
from artnet.web.shells import DATA_IN_SCRIPT, NEEDS_RENDER, find_shell
from artnet.web.walls import WALLS, is_challenge, refuse_wall
from support.server import links

MENU = f"<nav>{links(*(f'/{n}' for n in range(30)))}</nav>"
FORM = "<form><label>Name</label><input name=u><input type=password><button>Go</button></form>"
ESSAY = "<p>" + "The subject has a long history, which is told here at some length. " * 15
FILM = "<span class=year>2016</span><p>Directed by <a href=/ann>Ann</a></p>"


def wall(html, path="/film/7", headers=None):
    try:
        refuse_wall(Page(html, f"http://films.example{path}", headers))
    except WallError as refusal:
        assert refusal.reason in WALLS
        return refusal.reason
    return None


@pytest.mark.parametrize(
    "html",
    [
        "<title>Oh!</title><script id=anubis_challenge type=application/json>{}</script>",
        "<title>Just a moment...</title><script>window._cf_chl_opt = {}</script>",
        "<title>Just a moment...</title><p>Checking your browser before accessing the site.",
        "<title>Just a moment...</title><noscript>Enable JavaScript and cookies</noscript>",
        "<title>Just a moment...</title>",
        "<title>Making sure you're not a bot!</title><h1>Making sure you're not a bot!</h1>Loading",
        "<title>Attention Required! | Cloudflare</title><p>Ray ID: 1",
        "<p>Enable JS<script src='https://ct.captcha-delivery.com/c.js'></script>",
        "<div id=px-captcha></div>",
        "<title>Are you a robot?</title><div class=g-recaptcha></div>",
        "<h1>Ověření prohlížeče</h1><p>Potvrďte, že nejste robot.",
        "<title>Films</title><p>Please verify that you are a human.<div class=h-captcha></div>",
    ],
)
def test_challenges(html):
    assert wall(html) == "bot challenge"


def test_a_challenge_that_says_so_in_a_header():
    assert wall("", headers={"cf-mitigated": "challenge"}) == "bot challenge"


@pytest.mark.parametrize(
    "html",
    [
        f"<title>Log in | Films</title>{MENU}{FORM}",
        f"<title>Films</title>{MENU}<h1>Přihlášení</h1>{FORM}<p>© 2024 Films",
        f"<title>Anmelden – Filme</title>{FORM}",
        f"<h1>Films</h1><p>You must be logged in to view this page.{FORM}",
        f"{MENU}<h1>Films</h1><h2>Sign in to continue</h2>{FORM}",
        f"{MENU}<h1>Members only</h1><p>Please <a href=/in>sign in</a> to continue.",
        "<title>Login required</title><h1>Login required</h1>",
        FORM,
    ],
)
def test_login_walls(html):
    assert wall(html) == "login wall"


@pytest.mark.parametrize(
    "html",
    [
        "<title>404 Not Found</title><h1>Not Found</h1><hr>nginx",
        "<h1>Not found</h1>",
        f"<title>Page not found - Films</title>{MENU}<p>Try the search box.<p>© 2024 Films",
        f"<title>Films</title>{MENU}<h1>Oops! That page can’t be found.</h1>",
        f"{MENU}<h1>404</h1><p>The page you are looking for has gone since 2019.",
        f"{MENU}<h1>Films</h1><h2>Film not found</h2>",
        "<title>Films</title><p>Sorry, the page you requested could not be found.",
        "<h1>Stránka nenalezena</h1><p>Zkuste hledání.",
        "<h1>Fehler 404: Seite nicht gefunden</h1>",
        "<h2>Page introuvable</h2>",
        "<title>Página no encontrada</title>",
        "<h1>Страница не найдена</h1>",
        "<h1>ページが見つかりません</h1>",
    ],
)
def test_not_found_pages(html):
    assert wall(html) == "not-found page"


@pytest.mark.parametrize(
    "html",
    [
        "",
        f"<title>HTTP 404 - Encyclopedia</title><h1>HTTP 404</h1>{ESSAY}<p>Page not found.",
        "<h1>HTTP 404</h1><p>HTTP 404 is the status that a server sends when a page is not found.",
        f"<title>Login</title><h1>Login</h1>{ESSAY}{FORM}",
        f"<header>{FORM}</header><h1>Login</h1><p>A village in Wales.",
        f"<h1>Login</h1>{FILM}{FORM}",
        f"<title>Not Found</title><h1>Not Found</h1>{FILM}",
        "<title>Not Found</title><h1>Not Found</h1><p>A thriller about a missing hiker.",
        "<title>Not Found (2016)</title><h1>Not Found</h1>",
        "<h1>Not Found</h1><a class=director href=/ann>Ann</a>",
        f"<h1>Page Not Found</h1>{FILM}",
        "<div itemscope itemtype=http://schema.org/Movie><h1>404</h1></div>",
        "<title>Item 404</title><h1>Item 404</h1>",
        "<title>404</title><h1>404</h1><a href=/405>next</a>",
        "<h1>Error</h1><p>A class of exceptions.",
        f"<h1>Just a Moment</h1>{FILM}",
        f"<title>Access Denied</title><h1>Access Denied</h1>{FILM}<div class=g-recaptcha></div>",
        f"<h1>Pyramid</h1>{FILM}{FORM}",
        f"<h1>Pyramid</h1>{FILM}<h2>Log in</h2>{FORM}",
        f"<h1>Pyramid</h1><p>A thriller.<h2>Log in</h2>{FORM}",
        f"<h1>Pyramid</h1>{FILM}<p>Log in to see your rating.{FORM}",
        f"<h1>Pyramid</h1>{FILM}<h2>Nothing found</h2>",
        "<h1>Pyramid</h1><form><p>Prove that you are human<div class=g-recaptcha></div><textarea>",
        "<h1>Pyramid</h1><script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js></script>",
        "<div id=app></div><script src=/recaptcha/api.js></script>",
        "<h1>Anubis</h1><p>Its page holds <code>anubis_challenge</code>.",
    ],
)
def test_real_content_is_no_wall(html):
    assert wall(html) is None


def test_a_page_whose_url_bears_its_title_is_about_that():
    assert wall("<h1>Not Found</h1>", "/film/7-not-found") is None
    assert wall("<h1>Not Found</h1>", "/not-found") == "not-found page"


def test_among_saved_pages_only_the_challenge_is_a_wall(shared):
    walls, shells = {}, []
    for path in (shared / "data").rglob("*.htm*"):
        body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        page = Page(body, "http://films.example/film/7")
        try:
            refuse_wall(page)
        except WallError as refusal:
            walls[path.name] = refusal.reason
        except RefusedError:
            continue  # Past a limit of the parser.
        else:
            shells += filter(None, [find_shell(page)])
    assert walls == {"challenge-anubis-2026.html": "bot challenge"}
    assert shells == []


@pytest.mark.parametrize(
    ("html", "headers", "challenge"),
    [
        ("", {"x-amzn-waf-action": "captcha"}, True),
        ("{}", {"x-vercel-mitigated": "Challenge"}, True),
        ("<script src='https://ct.captcha-delivery.com/c.js'></script>", {}, True),
        ("<h1>Access denied</h1>", {"x-datadome": "protected", "server": "cloudflare"}, False),
    ],
)
def test_an_error_page_is_a_challenge_only_by_its_vendors_marks(html, headers, challenge):
    assert is_challenge(Page(html, "http://films.example/", headers)) == challenge


APP = "<script src=/app.js></script>"
DATA = json.dumps({"films": [{"name": f"Film {n}", "year": 1990 + n} for n in range(9)]})


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (f"<title>Films</title><div id=root></div>{APP}", NEEDS_RENDER),
        (
            f"<noscript>You need JavaScript.</noscript><app-root>Loading…</app-root>{APP}",
            NEEDS_RENDER,
        ),
        (f"<nav><a href=/>Home</a></nav><div id=app></div>{APP}", NEEDS_RENDER),
        (f"<div id=app><h1>{{{{ name }}}}</h1></div>{APP}", NEEDS_RENDER),
        (f"<div class=x></div>{APP}", NEEDS_RENDER),
        (
            f"<div id=__next></div><script type=application/json>{DATA}</script>{APP}",
            DATA_IN_SCRIPT,
        ),
        (f"<div id=app></div><script>window.__STATE__ = {DATA}</script>", DATA_IN_SCRIPT),
        (f"<h1>Pyramid</h1>{APP}", None),
        (f"<div id=app><h1>Pyramid</h1></div>{APP}", None),
        (f"<div id=root></div>{ESSAY}{APP}", None),
        (f"<a href=/1>next</a>{APP}", None),
        ("<div id=root></div>", None),
    ],
)
def test_an_empty_shell_is_told_what_it_needs(html, reason):
    found = find_shell(Page(html, "http://films.example/"))
    assert (found and found.reason) == reason
