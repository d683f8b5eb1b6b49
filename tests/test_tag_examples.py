"""The two example networks about tags, crawled for real."""

import json
from pathlib import Path

from support.server import links

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def crawl(run, tmp_path, name, base_url, site):
    text = (EXAMPLES / name).read_text().replace(base_url, site.url)
    (tmp_path / name).write_text(text)
    run("crawl", name, "--delay", 0, "--concurrency", 1, "-o", "out.nt")
    return (tmp_path / "out.nt").read_text()


def test_tagged_pages_come_first(serve, run, cli, tmp_path):
    def photo(name, *tags, to=()):
        shown = "".join(f'<a href="/tags/{tag}">{tag}</a>' for tag in tags)
        return f'<h1>{name}</h1><p class="tags">{shown}</p>{links(*to)}'

    site = serve(
        {
            "/": links("/about", "/help", "/photos/ann/1"),
            "/photos/ann/1": photo("Dawn", "herons", "untitled", to=["/photos/ann/2"]),
            "/photos/ann/2": photo("Dusk", "Heron", "geo:lat=50.08"),
        },
        default="<p>Nothing here has tags.</p>",
    )
    dump = crawl(run, tmp_path, "tagged-first.yaml", "https://photos.example/", site)
    assert site.paths[:3] == ["/", "/photos/ann/1", "/photos/ann/2"] and "/about" in site.paths
    assert 'wgs84_pos#lat> "50.08"' in dump and "untitled" not in dump
    assert json.loads(cli("tags", "--format", "json").stdout)[0] == {"tag": "Heron", "count": 2}
    hits = json.loads(cli("search", "heron", "-geo:lat=", "--format", "json").stdout)
    assert [hit["title"] for hit in hits] == ["Dawn"]


def test_bookmarks_tag_the_pages_that_they_link_to(serve, run, cli, tmp_path):
    def bookmark(url, *tags):
        shown = "".join(f'<a class="tag" href="/t/x">{tag}</a> ' for tag in tags)
        return f'<div class="bookmark"><a class="title" href="{url}">A page</a>{shown}</div>'

    other = serve()
    first = bookmark(f"{other.url}a?utm_source=x", "jazz (2)", "toread")
    site = serve(
        {
            "/recent": first + links("?page=2"),
            "/recent?page=2": bookmark(f"{other.url}b", "Jazz (31)", "piano"),
        }
    )
    dump = crawl(run, tmp_path, "bookmarks.yaml", "https://bookmarks.example/", site)
    assert f'<{other.url}a> <http://schema.org/keywords> "jazz" .' in dump
    assert "toread" not in dump and site.url not in dump and not other.log
    pages = json.loads(cli("tags", "jazz", "--format", "json").stdout)["pages"]
    assert [(page["url"][-1], page["taggers"]) for page in pages] == [("b", 31), ("a", 2)]
    hits = json.loads(cli("search", "jazz", "--format", "json").stdout)
    assert [hit["url"] for hit in hits] == [f"{other.url}b", f"{other.url}a"]
