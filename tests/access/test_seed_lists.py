import pytest

from artnet.errors import InputError
from artnet.web.mediawiki import lacks_contact, spell_title
from artnet.web.seed_lists import read_seeds

A, B = "http://films.example/a,b;c?z=1&a=2", "https://books.example/"


def read(tmp_path, text, name="seeds.txt", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_seeds(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff# Mine\r\n\r\n {A} \r\n<{B}>\r\n{A}  # again\r\n",
        f"url\n{A}\n{B}\n",
        f'"{A}"\n"{B}"\n',
        f'Films to read\n\ntitle,URL,poster\n"Up, up","{A}",{B}1.jpg\nNone,,\nB,{B},{B}2.jpg\n',
        f'název;adresa\nŽena;"{A}"\nB;{B}\n',
        f"{A}\tA\n{B}\tB\n",
        f'1,"{A}"\n2,{B}\n',
    ],
)
@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
def test_a_list_however_it_was_saved(tmp_path, text, name):
    assert read(tmp_path, text, name) == read(tmp_path, text, name, "utf-16") == [A, B]


def test_a_csv_with_no_header_is_split(tmp_path):
    assert read(tmp_path, f"{B}1,One\n{B}2,Two", "a.csv") == [f"{B}1", f"{B}2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{B}\nfilms.example/a", r"seeds.txt:2: 'films.example/a' .* Write it with https://"),
        (f"films.example\n{B}", "seeds.txt:1: "),
        (f"{B}\nftp://ann:secret@films.example/", r"2: 'ftp://ann:\*\*\*@"),
        (f"{B}1 {B}2", "1: "),
        (f"{B}1\t{B}2", "several columns"),
        ("url\n", "holds no URL"),
        ("PK\3\4\0\0", "not a text file"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_only_wikimedia_asks_for_contact_details():
    assert lacks_contact("https://cs.wikipedia.org/", "ArtNet/1.0 (knowledge graph crawler)")
    assert not lacks_contact("https://cs.wikipedia.org/", "Films/1 (ann@films.example)")
    assert not lacks_contact("https://wikipedia.org.example/", "ArtNet/1.0")


def test_an_apostrophe_is_escaped_in_a_wikis_titles_alone():
    assert spell_title("https://w.example/wiki/Ann's") == "https://w.example/wiki/Ann%27s"
    assert spell_title("https://w.example/film/Ann's") == "https://w.example/film/Ann's"
