import pytest

from artnet.crawl.options import Options
from artnet.errors import InputError


def test_text_and_values_are_read_alike():
    given = {"pages": "10", "delay": "1.5s", "watch": "True", "obey_robots": False, "depth": 0}
    assert Options.parse(given) == Options(
        pages=10, delay=1.5, watch=True, obey_robots=False, depth=0
    )


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("delay", "1,5", "comma"),
        ("delay", "-1", "seconds"),
        ("delay", "nan", "seconds"),
        ("pages", "0", "a whole number from 1"),
        ("watch", "maybe", "true or false"),
    ],
)
def test_a_wrong_value_is_named(name, value, message):
    with pytest.raises(InputError, match=f"{name} is '{value}'.*{message}"):
        Options.parse({name: value})


def test_a_dump_that_cannot_be_written_is_refused_before_the_crawl(serve, tmp_path, cli):
    (tmp_path / "file").touch()
    site = serve()
    assert "cannot be written" in cli("crawl", site.url, "-o", "file/out.nt", status=2).stderr
    assert not site.log
