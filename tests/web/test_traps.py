from calendar import month_name, monthrange
from collections import deque
from datetime import date, timedelta
from hashlib import md5

import pytest

from artnet.errors import RefusedError
from artnet.web.limits import Limits
from artnet.web.links import find_links
from artnet.web.page import Page
from artnet.web.traps import Trail
from artnet.web.urls import normalise

SITE = "http://site.example"
CZECH = "leden únor březen duben květen červen červenec srpen září říjen listopad prosinec"
YEAR = date.today().year


def walk(site, start, *, productive=False, described=False, most=3000, **limits):
    """Crawls a function from path to HTML. Returns the pages read and the traps named."""
    frontier, known, traps = deque([(SITE + start, "")]), {SITE + start}, set()
    while frontier:
        assert len(known) < most, "the crawl does not end"
        url, note = frontier.popleft()
        path = url.removeprefix(SITE)
        page = Page("" if "/film/" in path else site(path), url, limits=Limits(**limits))
        trail = Trail(page, note, productive, described)
        for target in (normalise(link.url) for link in find_links(page, [])):
            if target not in known:
                try:
                    frontier.append((target, trail.to(target)))
                    known.add(target)
                except RefusedError as refusal:
                    traps.add(refusal.reason.removeprefix("crawler trap: "))
    return len(known), traps


def links(*hrefs):
    return " ".join(f'<a href="{href}">link</a>' for href in hrefs)


def number(path):
    return int(path.replace("=", "/").rpartition("/")[2])


def word(seed):
    return md5(str(seed).encode()).hexdigest().translate(str.maketrans("0123456789", "ghijklmnop"))


def months(form, names=month_name[1:], extra=lambda year, month: ""):
    paths = {form.format(y=n // 12, m=n % 12 + 1): n for n in range(1900 * 12, 2200 * 12)}
    by_number = {n: path for path, n in paths.items()}

    def site(path):
        if path not in paths:
            return f"<h1>{path}</h1>No events"
        n = paths[path]
        year, month = n // 12, n % 12 + 1
        hrefs = links(by_number[n - 1], by_number[n + 1])
        return f"<h1>{names[month - 1]} {year}</h1>{hrefs}{extra(year, month)}"

    return site, by_number[YEAR * 12]


@pytest.mark.parametrize("form", ["/events/{y}/{m:02}", "/e?month={m}&year={y}", "/e?d={y}-{m}"])
@pytest.mark.parametrize("names", [month_name[1:], CZECH.split()])
def test_a_calendar_ends_in_both_directions(form, names):
    pages, traps = walk(*months(form, names), described=True)
    assert (pages < 100, traps) == (True, {"endless calendar"})


def test_a_calendar_with_day_pages_and_a_sidebar_of_entities():
    def days(year, month):
        last = monthrange(year, month)[1]
        return links("/film/1", *(f"/day/{year}-{month:02}-{d:02}" for d in range(1, last + 1)))

    assert walk(*months("/e/{y}-{m:02}", extra=days), productive=True)[1] == {"endless calendar"}


def test_a_calendar_of_days():
    def site(path):
        day = date.fromisoformat(path[-10:])
        return f"<h1>{day:%A %d %B %Y}</h1>" + links(f"/day/{day + timedelta(1)}")

    assert walk(site, f"/day/{YEAR}-01-01", described=True, most=50)[1] == {"endless calendar"}


def test_a_calendar_that_always_shows_something_else_ends_at_the_horizon():
    def site(path):
        year, month = map(int, path[3:].split("-"))
        return word(path) + links(f"/e/{year + month // 12}-{month % 12 + 1:02}")

    assert walk(site, f"/e/{YEAR}-01", most=140)[1] == {"endless calendar"}


@pytest.mark.parametrize("days", [0, 3])
def test_a_plain_counter_ends(days):
    def site(path):
        if "/day/" in path:
            return "Nothing"
        n = number(path)
        hrefs = [f"/e?n={n + 1}", f"/e?n={n - 1}", *(f"/day/{n}/{d}" for d in range(days))]
        return f"<h1>Month {n}</h1>Made in {n * 7919 % 1000} ms {links(*hrefs)}"

    assert walk(site, "/e?n=0", most=100 * (1 + days))[1] == {"endless sequence"}


@pytest.mark.parametrize(
    "hrefs",
    [
        lambda path: ["more/"],
        lambda path: [f"{path}x"],
        lambda path: [f"{path}{'&' if '?' in path else '?'}n={len(path)}"],
        lambda path: [f"/in?back={path.replace('%', '%25').replace('/', '%2F')}"],
        lambda path: ["news/", "about/", "shop/", "help/"],
        lambda path: [f"{path}{name}/" for name in "abc"],
    ],
)
def test_a_growing_url_ends(hrefs):
    def site(path):
        return f"<h1>You are at {path}</h1>{links(*hrefs(path))}"

    assert walk(site, "/a/", most=400)[1] == {"growing URL"}


def test_a_growing_url_ends_even_if_every_page_differs():
    assert walk(lambda path: word(path) + links("a/"), "/a/", most=20)[1] == {"growing URL"}


@pytest.mark.parametrize(("productive", "each"), [(True, 1), (False, 2)])
def test_long_pagination_is_not_cut(productive, each):
    def site(path):
        n = number(path)
        films = (f"/film/{n * each + k}" for k in range(each))
        return links(*films, f"/films?page={min(n + 1, 1200)}")

    pages = 1200 * (1 + each)
    assert walk(site, "/films?page=1", productive=productive, most=4000) == (pages, set())


@pytest.mark.parametrize(("text", "described"), [(word, False), ("Item {}".format, True)])
def test_a_long_chain_is_not_cut(text, described):
    def site(path):
        return f"<h1>{text(number(path))}</h1>" + links(f"/n/{min(number(path) + 1, 2300)}")

    assert walk(site, "/n/1800", described=described) == (501, set())


def test_an_archive_by_month_is_not_cut():
    def site(path):
        year, month = map(int, path[3:].split("/"))
        earlier = f"/a/{year - (month == 1)}/{(month - 2) % 12 + 1:02}" if year > 2000 else path
        return links(earlier, f"/film/{year}/{month:02}/{word(path)}")

    assert walk(site, "/a/2020/12", productive=True) == (2 * 241, set())


def test_numbers_that_only_look_like_dates_are_no_calendar():
    def site(path):
        return word(path) + links(f"/n/{min(number(path) + 100, 21501201)}")

    assert walk(site, "/n/21500101") == (12, set())


def test_a_deep_hierarchy_is_not_cut():
    def site(path):
        return links(f"{path}{word(path)[:5]}/") if path.count("/") < 13 else ""

    assert walk(site, "/") == (13, set())


def test_the_bounds_are_limits():
    def site(path):
        return word(path) + links(f"/n/{number(path) + 1}")

    assert walk(site, "/n/0", chain=50) == (51, {"endless sequence"})


def test_most_links_carry_no_note():
    trail = Trail(Page("", f"{SITE}/wiki/Caf%C3%A9"), "", productive=False)
    assert trail.to(f"{SITE}/wiki/Tea") == trail.to(f"{SITE}/wiki/1999") == ""
