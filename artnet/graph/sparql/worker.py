"""Answer one query on a snapshot, in a process of its own: Oxigraph cannot be told to stop.

The request is a line of JSON on standard input. The answer is a line that names its form, then a
line for each row. This file is run by its path and imports nothing of ArtNet, to start quickly.
"""

import json
import os
import re
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from pyoxigraph import (
    DefaultGraph,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Store,
)

WRONG_SYNTAX, HAS_SERVICE, DAMAGED, FAILED = 3, 4, 5, 6
"""Exit statuses. The cause is on standard error."""
_KEYWORDS = ("service", "service|from")


def answer(request: dict[str, Any]) -> int:
    text, prefixes = request["text"], request["prefixes"]
    if error := _syntax_error(_disarmed(text, "service"), prefixes):
        print(error, file=sys.stderr)
        # Where GRAPH would do in its place, the word was the keyword.
        as_graph = re.sub(r"(?i)(?<![\w?$:])service(\s+silent)?(?![\w:])", "GRAPH ", text)
        keyword = as_graph != text and not _syntax_error(_disarmed(as_graph, "service"), prefixes)
        return HAS_SERVICE if keyword else WRONG_SYNTAX
    result = Store.read_only(request["graph"]).query(text, prefixes=prefixes, **_dataset(request))
    out = sys.stdout.buffer
    if isinstance(result, QueryBoolean):
        out.write(b"ask\ntrue\n" if result else b"ask\nfalse\n")
    elif isinstance(result, QuerySolutions):
        out.write(b"select\n")
        result.serialize(out, QueryResultsFormat.TSV)
    else:
        out.write(b"graph\n")
        result.serialize(out, RdfFormat.N_TRIPLES)
    out.flush()
    return 0


def _dataset(request: dict[str, Any]) -> dict[str, Any]:
    """Graphs named in the request come first, then the query's FROM, then the whole store."""
    if request["default_graphs"] or request["named_graphs"]:
        return {
            "default_graph": list(map(NamedNode, request["default_graphs"])),
            "named_graphs": list(map(NamedNode, request["named_graphs"])),
        }
    if _syntax_error(_disarmed(request["text"], "service|from"), request["prefixes"]):
        return {}
    return {"default_graph": [DefaultGraph(), *map(NamedNode, request["with_graphs"])]}


def _disarmed(text: str, keywords: str) -> str:
    """Misspell some words wherever they stand.

    In a string, an IRI, a name or a comment that changes nothing for the parser; as a keyword it
    is an error. So Oxigraph's own parser finds the keywords, and none can slip past it.
    """
    return re.sub(keywords, lambda word: word[0][0] + "q" + word[0][2:], text, flags=re.IGNORECASE)


def _syntax_error(text: str, prefixes: dict[str, str]) -> str | None:
    misspelt = {_disarmed(p, words): prefixes[p] for words in _KEYWORDS for p in prefixes}
    try:
        Store().query(text, prefixes=prefixes | misspelt)
    except SyntaxError as error:
        return str(error)
    return None


def _limit_memory(size: int | None) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system can.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if size:
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(FAILED)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    given = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    _limit_memory(given["memory"])
    try:
        status = answer(given)
    except Exception as failure:
        print(failure, file=sys.stderr)
        damaged = isinstance(failure, OSError) or "orrupt" in str(failure)
        status = DAMAGED if damaged else FAILED
    sys.stderr.flush()
    os._exit(status)
