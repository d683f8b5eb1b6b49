import pytest

from artnet.web.cookies import CookieJar


@pytest.mark.parametrize(
    ("line", "sent_to"),
    [
        ("a=1", ["https://www.films.co.uk/x/y"]),
        ("a=1; Path=/", ["https://www.films.co.uk/x/y", "http://www.films.co.uk/xx"]),
        ("a=1; path=/; Secure", ["https://www.films.co.uk/x/y"]),
        ("a=1; Domain=.Films.co.uk", ["https://www.films.co.uk/x/y", "https://films.co.uk/x"]),
        ("a=1; Domain=co.uk", []),
        ("a=1; Domain=other.co.uk", []),
        ("a=1; Expires=Wed, 21-Oct-2015 07:28:00 GMT", []),
        ("a=1; Expires=soon; Max-Age=60", ["https://www.films.co.uk/x/y"]),
        ("a=1\na=; Max-Age=0", []),
        ("a=" + "1" * 5000, []),
    ],
)
def test_where_a_cookie_goes(line, sent_to):
    jar = CookieJar()
    jar.receive("https://www.films.co.uk/x/set", line)
    urls = [
        "https://www.films.co.uk/x/y",
        "http://www.films.co.uk/xx",
        "https://films.co.uk/x",
        "https://other.co.uk/x",
        "https://www.films.co.uk:8443/x/y",
    ]
    assert [url for url in urls if jar.header(url)] == sent_to


@pytest.mark.parametrize("size", [1, 40, 1000])
def test_a_new_cookie_on_every_page_evicts_neither_the_session_nor_the_newest(size):
    jar, url = CookieJar(), "http://films.example/"
    jar.receive(url, "sid=abc")
    for n in range(400):
        jar.receive(url, f"seen{n}={'x' * size}")
    header = jar.header(url)
    assert len(header) < 7000 and header.count("=") <= 150
    assert header.startswith("sid=abc; ") and "seen399=" in header
