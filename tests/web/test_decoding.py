import codecs
import re

import pytest

from artnet.web.decoding import codec_for, forced
from artnet.web.page import Page

CZECH = "Příliš žluťoučký kůň úpěl ďábelské ódy"


def decode(body, content_type="", fallback=None):
    page = Page(body, "http://films.example/", {"content-type": content_type}, charset=fallback)
    return page.html, page.encoding


def meta(name):
    return f'<meta charset="{name}">'.encode()


def test_the_order_of_belief():
    header = "text/html; charset=koi8-r"
    body = meta("iso-8859-2") + CZECH.encode("cp1250")
    assert decode(codecs.BOM_UTF8 + body, header, "cp1251")[1] == "utf-8"
    assert decode(body, header, "cp1251")[1] == "koi8-r"
    assert decode(body, "text/html", "cp1251")[1] == "iso8859-2"
    assert decode(CZECH.encode("cp1250"), "text/html", "cp1251")[1] == "cp1251"
    assert decode(CZECH.encode("cp1250"), "text/html") == (CZECH, "cp1250")


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be"])
def test_unicode_forms(codec):
    assert decode(f"<p>{CZECH}".encode(codec))[0] == f"<p>{CZECH}"


@pytest.mark.parametrize(
    "head",
    [
        b"""<meta http-equiv=Content-Type content="text/html; charset='iso-8859-2'">""",
        b"<META CONTENT='text/html;CHARSET = latin2' HTTP-EQUIV='content-type'/>",
        b'<?xml version="1.0" encoding="ISO-8859-2"?>',
        b"<!-- <meta charset=koi8-r> --><meta charset=nonsense><meta charset=iso-8859-2>",
        b"<script>x = '<meta charset=koi8-r>'</script><meta charset=iso-8859-2>",
        b"<style>" + b" " * 10_000 + b"</style><meta charset=iso-8859-2>",
    ],
)
def test_declarations(head):
    assert decode(head, fallback="cp1251")[1] == "iso8859-2"


@pytest.mark.parametrize("name", ["", "hex", "rot13", "utf-7", "idna", "a\0b", "č", "iso-2022-kr"])
def test_a_name_that_is_no_web_encoding_is_passed_over(name):
    assert codec_for(name) is None
    assert decode(CZECH.encode(), f"text/html; charset={name}")[0] == CZECH


def test_names_mean_what_browsers_take_them_for():
    assert decode(b"\x93a\x94", 'text/html; charset="ISO-8859-1"')[0] == "“a”"
    assert decode(meta("utf-16") + "č".encode())[1] == "utf-8"
    assert decode("镕€".encode("gb18030"), "text/html; charset=gb2312")[0] == "镕€"
    assert [codec_for(name) for name in ("utf_8", "cp1250")] == ["utf-8", "cp1250"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (CZECH, "cp1250 iso8859-2"),
        ("Režie: Miloš Forman", "cp1250 iso8859-2"),
        ("Na špatné straně", "cp1250 iso8859-2"),
        ("Žižkov, Šárka a její muž", "cp1250 iso8859-2"),
        ("Pelíšky", "cp1250 iso8859-2"),
        ("© 2011 Česká televize » „Návštěvníci“", "cp1250"),
        ("Zażółć gęślą jaźń", "cp1250 iso8859-2"),
        ("Un été à la mer, très près de la forêt", "cp1252"),
        ("Größe und Übermut", "cp1252"),
        ("El niño pidió más", "cp1252"),
        ("It’s £5 – “cheap” ©", "cp1252"),
        ("Işık ağır ağır söndü, kuşlar uçtu", "cp1254"),
        ("Фильм рассказывает о жизни в деревне", "cp1251 koi8-r"),
        ("この映画は東京の家族の物語です。", "cp932 euc_jp"),
        ("这部电影讲述了一个家庭的故事。", "gbk"),
        ("這部電影講述了一個家庭的故事。", "big5"),
        ("이 영화는 한 가족의 이야기입니다", "cp949"),
    ],
)
def test_guessing(text, names):
    for name in names.split():
        assert decode(f"<h1>{text}</h1>".encode(name))[0] == f"<h1>{text}</h1>"


def test_damaged_utf8_is_still_utf8():
    assert decode("kůň".encode()[:-1])[0] == "ků\ufffd"
    assert decode(CZECH.encode() + b" \xa9 2011")[0] == f"{CZECH} \ufffd 2011"


def test_the_html5lib_suite(shared):
    results = []
    for path in sorted((shared / "data/encoding").glob("*.dat")):
        for body, name in re.findall(rb"(?s)#data\n(.*?)#encoding\n(\S+)", path.read_bytes()):
            results.append((decode(body, fallback="cp1252")[1], codec_for(name.decode()), body))
    assert len(results) == 82
    assert [result for result in results if result[0] != result[1]] == []


def test_a_forced_charset_overrules_all_but_a_byte_order_mark():
    html, wrong = (
        "<meta charset=utf-8><title>Kůň</title>",
        {"content-type": "text/html; charset=latin1"},
    )
    for body in (html.encode("cp1250"), html.encode("utf-8-sig")):
        assert Page(body, "http://a.example/", wrong, charset=forced("windows-1250")).title == "Kůň"
