"""Sending a graph to a triple store by the SPARQL 1.1 Graph Store HTTP Protocol."""

import time
from base64 import b64encode
from collections.abc import Iterable, Iterator
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import parse_qs, quote, unquote_to_bytes, urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import artnet
from artnet.errors import ArtNetError, InputError
from artnet.graph.streams import batches
from artnet.rdf.ntriples import Triple
from artnet.rdf.syntaxes import lines
from artnet.rdf.vocabulary import ARTNET
from artnet.text import squeeze

PAUSES = (1.0, 5.0)
"""Seconds before each further try at a batch."""
_TIMEOUT = 300
_PASSING = {408, 429, 502, 503, 504}
_WRONG_PLACE = (
    "Give the Graph Store endpoint, which is not the one for queries: /store in Oxigraph, "
    "/DATASET/data in Fuseki, /repositories/NAME/rdf-graphs/service in RDF4J and GraphDB."
)
_LOG_IN = "Give a user that may write, as in https://user:password@host/store."
_ADVICE = {401: _LOG_IN, 403: _LOG_IN} | dict.fromkeys((400, 404, 405, 415), _WRONG_PLACE)


class Endpoint:
    """One graph in a triple store."""

    def __init__(self, url: str, graph: str | None = None) -> None:
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise InputError(
                "The address is not an http or https URL, such as http://localhost:7878/store. "
                "In a password, write / as %2F, ? as %3F and # as %23."
            )
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        """For messages: without the password, and without the query, which may hold a key."""
        query = parts.query
        if not {"graph", "default"} & parse_qs(query, keep_blank_values=True).keys():
            query += ("&" if query else "") + (urlencode({"graph": graph}) if graph else "default")
        elif graph:
            raise InputError("The URL already names a graph. Leave that out, or --graph.")
        self._url = quote(f"{self.name}?{query}", safe="%/:=&?~+!$,;'@()*[]")
        self._headers = {
            "Content-Type": "application/n-triples",
            "User-Agent": f"ArtNet/{artnet.__version__}",
        }
        if parts.username:
            secret = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
            self._headers["Authorization"] = f"Basic {b64encode(secret).decode()}"
        self._opener = build_opener(_NoRedirects)
        self._largest: int | None = None

    def send(self, triples: Iterable[Triple], size: int, *, replace: bool) -> Iterator[int]:
        """Send triples in batches, and yield how many have arrived after each."""
        sent = 0
        for batch in batches(map(_skolemised, triples), size):
            while batch:
                taken = self._deliver("PUT" if replace and not sent else "POST", batch)
                batch, sent = batch[taken:], sent + taken
                yield sent
        if replace and not sent:
            self._deliver("PUT", [])

    def _deliver(self, method: str, batch: list[Triple]) -> int:
        """Send as much of a batch as the server takes at once, and return how much that was."""
        pauses = list(PAUSES)
        while True:
            part = batch[: self._largest]
            request = Request(
                self._url, "".join(lines(part)).encode(), self._headers, method=method
            )
            try:
                self._opener.open(request, timeout=_TIMEOUT).close()
            except HTTPError as error:
                with error:
                    cause, passing = _refusal(error), error.code in _PASSING
                too_large = error.code == 413
            except (OSError, HTTPException) as error:
                reason = error.reason if isinstance(error, URLError) else error
                cause, passing = f"cannot be reached: {reason}.", True
                # A server that refuses a large body may hang up before it has all been sent.
                too_large = isinstance(reason, BrokenPipeError | ConnectionResetError)
                too_large = too_large and len(part) > 1000
            else:
                return len(part)
            if too_large and len(part) > 1:
                self._largest = len(part) // 2
            elif passing and pauses:
                time.sleep(pauses.pop(0))
            else:
                raise ArtNetError(f"{self.name} {cause} It is safe to run the same command again.")


class _NoRedirects(HTTPRedirectHandler):
    """Following one would turn a POST into a GET, and could hand the password to another host."""

    def redirect_request(self, *args: object, **options: object) -> None:
        return None


def _refusal(error: HTTPError) -> str:
    if target := error.headers.get("Location"):
        return f"redirects to {target.partition('?')[0]}. If you trust that address, name it."
    plain = error.headers.get_content_type() == "text/plain"
    said = squeeze(error.read(300).decode(errors="replace")).rstrip(".") if plain else ""
    advice = _ADVICE.get(error.code, "")
    return f"answered {error.code}: {said or error.reason}. {advice}".strip()


def _skolemised(triple: Triple) -> Triple:
    """A server makes new blank nodes for each request, so they travel as IRIs that never change."""
    return Triple._make(f"<{ARTNET[f'node:{t[2:]}']}>" if t[0] == "_" else t for t in triple)
