import gzip

import pytest
from warcio.archiveiterator import ArchiveIterator

from artnet.archive.warc import Archive, read_response, scan
from artnet.archive.writing import ArchiveWriter
from artnet.crawl.responses import Answer
from artnet.errors import ArtNetError, InputError, RefusedError
from artnet.web.limits import Limits

SITE = "http://films.example"
HEADERS = {
    "location": "/Å¾?a=b",
    "link": "<a>\n<b>",
    "content-encoding": "gzip",
    "set-cookie": "k=1",
}


@pytest.fixture(params=["gzipped", "plain"])
def warc(request, tmp_path):
    writer = ArchiveWriter(tmp_path, "Test")
    for n in range(5):
        writer.add(f"{SITE}/{n}", Answer(200, HEADERS, f"<title>Film {n}</title>".encode()))
    writer.add(f"{SITE}/0", Answer(304, {}, b""))
    writer.close()
    [path] = tmp_path.iterdir()
    if request.param == "plain":
        path.write_bytes(gzip.decompress(path.read_bytes()))
    return path


def test_what_is_written_is_standard_warc(warc):
    kinds = []
    with warc.open("rb") as file:
        for record in ArchiveIterator(file, check_digests="raise"):
            record.content_stream().read()
            kinds.append(record.rec_type)
    assert kinds == ["warcinfo", *["response"] * 5, "revisit"]


def test_a_response_comes_back_as_it_was_but_for_its_cookies(warc):
    response = read_response(next(scan(warc, [])))
    assert response.body == b"<title>Film 0</title>"
    assert response.headers == {"location": "/Å¾?a=b", "link": "<a>\n<b>", "content-length": "21"}


def test_pages_are_listed_and_loaded(warc):
    archive = Archive(warc.parent)
    assert archive.urls() == [f"{SITE}/{n}" for n in range(5)]
    assert archive.page(f"{SITE}/3#top").title == "Film 3"
    assert archive.page(f"{SITE}/9") is None


def test_an_archive_that_is_cut_anywhere_gives_its_whole_records(warc):
    data, records = warc.read_bytes(), list(scan(warc, []))
    for end in range(0, len(data), 7):
        warc.write_bytes(data[:end])
        found = list(scan(warc, []))
        assert (
            sum(r.end <= end for r in records)
            <= len(found)
            <= sum(r.end - 4 <= end for r in records)
        )
        assert all(read_response(r).body.endswith(b"</title>") for r in found[:5])


def test_damage_in_the_middle_costs_one_record(warc):
    data, records, drops = warc.read_bytes(), list(scan(warc, [])), []
    warc.write_bytes(data[: records[2].end - 40] + data[records[2].end :])
    assert [record.url[-1] for record in scan(warc, drops)] == [*"01340"]
    assert len(drops) == 1


@pytest.mark.parametrize("size", [1, 100, 777])
def test_stretches_add_up_to_the_file(warc, size):
    drops = []
    starts = range(0, warc.stat().st_size, size)
    assert [r for at in starts for r in scan(warc, drops, at, at + size)] == list(scan(warc, []))
    assert drops == []


def test_chunks_and_compression_are_undone_within_limits(tmp_path):
    body = gzip.compress(b"x" * 100_000)
    http = b"HTTP/1.1 200 OK\nTransfer-Encoding: chunked\nContent-Encoding:\n gzip\n\n"
    http += b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <{SITE}/>\r\n"
    path = tmp_path / "a.warc"
    path.write_bytes(f"{head}Content-Length: {len(http)}\r\n\r\n".encode() + http)
    [record] = scan(path, [])
    assert (record.url, read_response(record).body) == (f"{SITE}/", b"x" * 100_000)
    with pytest.raises(RefusedError, match="too large"):
        read_response(record, Limits(decompressed_size=1000))


def test_files_that_cannot_be_used(warc, tmp_path):
    data = warc.read_bytes()
    whole = gzip.compress(data if data.startswith(b"WARC") else gzip.decompress(data))
    for content, message in [
        (b"<p>", "not a WARC"),
        (gzip.compress(b"a"), "not a WARC"),
        (whole, "gunzip"),
    ]:
        warc.write_bytes(content)
        with pytest.raises(InputError, match=message):
            Archive(warc)
    with pytest.raises(InputError, match="no such file"):
        Archive(tmp_path / "missing.warc")


def test_an_archive_that_cannot_be_written(warc):
    with pytest.raises(ArtNetError, match="cannot be written"):
        ArchiveWriter(warc / "inside", "Test").add(SITE, Answer(200, {}, b""))
