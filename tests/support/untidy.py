"""Responses as real servers send them. `extract` and `crawl` are held to the same table."""

import gzip
import sys
import zlib
from itertools import chain, repeat

import brotli

from support.server import Raw

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PAGE = b"<h1>Whole</h1><p>" + " ".join(map(str, range(900))).encode()
TINY = b"<h1>Whole</h1>"
ZIPPED = gzip.compress(PAGE)
OK = b"HTTP/1.1 200 OK"
GZIP = b"Content-Encoding: gzip"
CHUNKED = b"Transfer-Encoding: chunked"


def response(*lines, body=PAGE, length=True, status=OK, end=b"\r\n", then="close"):
    declared = len(body) if length is True else length
    lines = [status, *lines, b"Content-Type: text/html"]
    lines += [b"Content-Length: %d" % declared] if declared else []
    return Raw(end.join([*lines, b"", body]), then)


def chunks(body):
    return b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)


def coded(name, body):
    return response(b"Content-Encoding: " + name, body=body)


READ = {
    "long-header": response(b"Content-Security-Policy: " + b"a" * 17_000),
    "very-long-header": response(b"Link: " + b"a" * 200_000),
    "many-headers": response(*(b"X-%d: a" % n for n in range(500))),
    "space-in-name": response(b"X Powered By: PHP", GZIP, body=ZIPPED),
    "quoted-name": response("“Access-Control-Allow-Origin”: *".encode(), GZIP, body=ZIPPED),
    "space-before-colon": response(b"Content-Encoding : gzip", body=ZIPPED),
    "no-colon": response(b"Warning from PHP", b": empty name"),
    "odd-bytes": response(b"X-A: \xff\x00\x0b\x7f", b"Set-Cookie: \xe8=\xff"),
    "folded": response(b"Content-Encoding:", b" gzip", body=ZIPPED),
    "bare-line-feeds": response(end=b"\n"),
    "no-reason": response(status=b"\r\nHTTP/1.0 200"),
    "early-hints": response(status=b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK),
    "no-length": response(length=None),
    "length-twice": response(b"Content-Length: %d" % len(PAGE)),
    "length-no-number": response(b"Content-Length: many", length=None),
    "length-and-chunks": response(CHUNKED, body=chunks(PAGE), length=7),
    "bytes-after-length": response(body=PAGE + b"\n\n", length=len(PAGE), then="stay"),
    "identity": response(b"Transfer-Encoding: identity", b"Content-Encoding: UTF-8"),
    "length-before-gzip": response(GZIP, body=ZIPPED, length=len(PAGE)),
    "length-before-gzip-open": response(GZIP, body=ZIPPED, length=len(PAGE), then="stay"),
    "length-before-gzip-tiny": response(GZIP, body=gzip.compress(TINY), length=len(TINY)),
    "bytes-after-gzip": coded(b"gzip", ZIPPED + b"<!-- cached -->"),
    "two-gzip-members": coded(b"gzip", gzip.compress(PAGE[:6]) + gzip.compress(PAGE[6:])),
    "gzip-twice": coded(b"gzip, gzip", gzip.compress(ZIPPED)),
    "not-really-gzip": coded(b"gzip", PAGE),
    "bare-deflate": coded(b"deflate", zlib.compress(PAGE)[2:-4]),
    "brotli": coded(b"br", brotli.compress(PAGE)),
    "zstandard": coded(b"zstd", zstd.compress(PAGE)),
    "whole-206": response(
        b"Content-Range: bytes 0-%d/%d" % (len(PAGE) - 1, len(PAGE)), status=b"HTTP/1.1 206 Part"
    ),
}

REFUSED = {
    "cut-gzip": (coded(b"gzip", ZIPPED[:900]), "broken compression"),
    "cut-gzip-no-length": (response(GZIP, body=ZIPPED[:900], length=None), "broken compression"),
    "cut-brotli": (coded(b"br", brotli.compress(PAGE)[:500]), "broken compression"),
    "cut-zstandard": (coded(b"zstd", zstd.compress(PAGE)[:500]), "broken compression"),
    "cut-short": (response(body=PAGE[:900], length=len(PAGE)), "connection lost"),
    "cut-chunks": (response(CHUNKED, body=chunks(PAGE)[:-5], length=None), "connection lost"),
    "reset": (response(body=PAGE[:900], length=None, then="reset"), "connection lost"),
    "part": (
        response(b"Content-Range: bytes 0-899/5000", body=PAGE[:900], status=b"HTTP/1.1 206 Part"),
        "206",
    ),
    "two-lengths": (response(b"Content-Length: 9"), "two different"),
    "not-http": (Raw(b"SSH-2.0\r\n\r\n"), "not HTTP"),
    "challenge-403": (response(b"cf-mitigated: challenge", status=b"HTTP/1.1 403 No"), "bot chall"),
    "challenge-405": (
        response(b"x-amzn-waf-action: captcha", status=b"HTTP/1.1 405 No"),
        "bot challenge",
    ),
}


def endless_headers(line):
    return Raw(chain([OK + b"\r\n"], repeat(line, 2**30 // len(line))))
