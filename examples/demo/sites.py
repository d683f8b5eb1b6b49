"""The pages of the two sites, made from the data files and templates beside this one."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml
from jinja2 import Environment, FileSystemLoader

FOLDER = Path(__file__).parent
PER_PAGE = 3
CREDITS = ("directors", "writers", "music", "cast")

_templates = Environment(
    loader=FileSystemLoader(FOLDER / "templates"), autoescape=True, trim_blocks=True
)


@dataclass(frozen=True)
class Response:
    """What a site answers for one address."""

    body: bytes = b""
    content_type: str = "text/html"
    status: int = 200
    location: str | None = None


def film_site() -> dict[str, Response]:
    """A modern site: UTF-8, JSON-LD, tags, tracking parameters, a redirect and a paged API."""
    data = _load("films.yaml")
    films, people = data["films"], data["people"]
    pages = {
        "/": _render("films.html", title="Welcome", text="Eight films that were never made."),
        "/private/drafts": _render("films.html", title="Drafts", text="Not for robots."),
    }
    for page, chosen, more in _paginate(films):
        pages[f"/films?page={page}"] = _render(
            "film-list.html", title="Films", films=chosen, page=page, more=more
        )
    pages["/films"] = pages["/films?page=1"]
    for film in films:
        pages[f"/film/{film['slug']}"] = _render(
            "film.html", title=film["name"], film=film, people=people
        )
        for tag in film["tags"]:
            tagged = [other for other in films if tag in other["tags"]]
            pages[f"/tag/{quote(tag)}"] = _render("person.html", title=tag, person={}, films=tagged)
    for slug, person in people.items():
        credited = [film for film in films if any(slug in film.get(key, ()) for key in CREDITS)]
        pages[f"/person/{slug}"] = _render(
            "person.html", title=person["name"], person=person, films=credited
        )
    return {
        "/robots.txt": Response(b"User-agent: *\nDisallow: /private/\n", "text/plain"),
        "/film/1": Response(status=301, location=f"/film/{films[0]['slug']}"),
        **_screenings(data["screenings"]),
        **{path: Response(html.encode()) for path, html in pages.items()},
    }


def book_site() -> dict[str, Response]:
    """An old site: undeclared windows-1250, unclosed tags, microdata, session ids, a shop."""
    data = _load("books.yaml")
    books, stories = list(data["books"].items()), list(data["stories"].items())
    pages = {}
    for page, chosen, more in _paginate(books):
        pages[f"/index.php?page={page}"] = _render(
            "book-list.html", title="Catalogue", books=chosen, page=page, more=more
        )
    pages["/"] = pages["/index.php"] = pages["/index.php?page=1"]
    for page, chosen, more in _paginate(data["copies"]):
        pages["/shop.php" if page == 1 else f"/shop.php?page={page}"] = _render(
            "shop.html", title="For sale", **data | {"copies": chosen}, page=page, more=more
        )
    for key, book in books:
        contents = [entry for entry in stories if entry[1]["book"] == key]
        pages[f"/book.php?id={key}"] = _render(
            "book.html", title=book["name"], type="Book", work=book, contents=contents, **data
        )
    for key, story in stories:
        pages[f"/story.php?id={key}"] = _render(
            "book.html", title=story["name"], type="ShortStory", work=story, **data
        )
    for key, author in data["authors"].items():
        written = [entry for entry in books if entry[1].get("author") == key]
        pages[f"/author.php?id={key}"] = _render(
            "author.html", title=author["name"], author=author, books=written
        )
    return {path: Response(html.encode("windows-1250")) for path, html in pages.items()}


def _screenings(screenings: list[dict[str, Any]]) -> dict[str, Response]:
    """Return the pages of a JSON API, each of which gives the cursor for the next."""
    pages, path = {}, "/api/screenings"
    for _, chosen, more in _paginate(screenings):
        cursor = f"s{chosen[-1]['id']}" if more else None
        body = json.dumps({"items": chosen, "next": cursor})
        pages[path] = Response(body.encode(), "application/json")
        path = f"/api/screenings?after={cursor}"
    return pages


def _load(name: str) -> Any:
    return yaml.safe_load((FOLDER / name).read_text(encoding="utf-8"))


def _render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)


def _paginate(entries: list[Any]) -> list[tuple[int, list[Any], bool]]:
    """Return each page's number, its entries, and whether more follow."""
    return [
        (number, entries[start : start + PER_PAGE], start + PER_PAGE < len(entries))
        for number, start in enumerate(range(0, len(entries), PER_PAGE), 1)
    ]
