"""Following a redirect: to the same page, to another page, or to a dead end."""

import re
from urllib.parse import quote

from artnet.crawl.dispatch import Dispatcher
from artnet.crawl.lane import Trip
from artnet.crawl.results import SITEMAP
from artnet.errors import RefusedError
from artnet.extraction.reader import leads_home
from artnet.network.atlas import Place, site_of
from artnet.store.values import Candidate
from artnet.web.urls import normalise, resolve, split_origin

_LOGIN = re.compile(
    r"/(?:[\w.-]+/){0,2}(?:wp-)?(?:log[-_]?[io]n|sign[-_]?in|prihlaseni|anmelden)(?:\.\w+)?/?(?:\?.*)?",
    re.IGNORECASE,
)
OUTAGE = "redirect to a maintenance page"
_MAINTENANCE = re.compile(
    r"/(?:(?:under|site)[-_]?)?(?:maintenance|offline|unavailable|503)(?:\.\w+)?/?(?:\?.*)?",
    re.IGNORECASE,
)


class Redirects:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._ledger = dispatcher.ledger
        self._reader = dispatcher.ledger.reader

    def follow(self, trip: Trip, url: str) -> None:
        """Send a trip on to a URL, or end it as an alias. Raise RefusedError for a dead end."""
        trip.hops += 1
        if trip.hops > self._reader.network.limits.redirects:
            raise RefusedError("too many redirects", url)
        place = self._reader.atlas.locate(url)
        lane = trip.lane
        if trip.lease is None or trip.kind is SITEMAP:
            trip.url = url
            self._dispatcher.send_again(trip, lane)
            return
        if place.host is None:
            raise RefusedError("redirect to another host", place.url)
        self._refuse_dead_end(trip, place)
        (origin, path), (old_origin, old_path) = split_origin(url), split_origin(trip.url)
        if path == old_path and site_of(origin) == site_of(old_origin) == site_of(lane.origin):
            lane.served_from = origin
        trip.url = url
        if self._is_another_page(trip, place) and not self._move(trip, place):
            return
        self._dispatcher.send_again(trip, self._dispatcher.lane(place.host))

    def _refuse_dead_end(self, trip: Trip, place: Place) -> None:
        assert trip.lease and trip.kind
        asked = trip.passed[0][0].url if trip.passed else trip.lease.url
        path, asked_path = split_origin(place.url)[1], split_origin(asked)[1]
        if _LOGIN.fullmatch(path) and not _LOGIN.fullmatch(asked_path):
            raise RefusedError("login wall", f"redirect to {place.url}")
        if _MAINTENANCE.fullmatch(path) and not _MAINTENANCE.fullmatch(asked_path):
            raise RefusedError(OUTAGE, place.url)
        # A seed that leads to the home page still shows where to start.
        if trip.kind.role == "entity" and trip.lease.depth and leads_home(asked, place.url):
            raise RefusedError("not-found page", "redirect to the home page")

    def _is_another_page(self, trip: Trip, place: Place) -> bool:
        """Any other target is a step on the way to this page, such as one that sets a cookie."""
        assert trip.lease and trip.kind
        if place.kind is None or place.url == trip.lease.url or trip.kind.role == "part":
            return False
        return place.kind.role == "entity" or trip.kind.role == "source"

    def _move(self, trip: Trip, place: Place) -> bool:
        """Make the target the trip's page. If it needs no reading, end the trip and say no."""
        assert trip.lease and trip.kind and place.host and place.kind
        own = (trip.lease, trip.lane.host, trip.kind)
        lease = next((lease for lease, _, _ in trip.passed if lease.url == place.url), None)
        if lease is None:
            target = Candidate(place.url, split_origin(place.url)[0], place.kind.name)
            lease = self._ledger.frontier.claim(self._ledger.worker, target, trip.lease)
        if lease is not None:
            self._dispatcher.held[lease.id] = lease
            trip.passed = [*(step for step in trip.passed if step[0] != lease), own]
            trip.lease, trip.kind = lease, place.kind
            given = normalise(trip.url, None, place.host.ignore_parameters)
            if split_origin(given)[1] != split_origin(place.url)[1]:
                trip.url = self._dispatcher.lane(place.host).address(place.url)
            return True
        known = self._ledger.store.pages.get(place.url)
        other = known and self._dispatcher.holder(known.id)
        if other and other.lease and other.lease.url != place.url:
            return True  # The target only redirects, and may lead this trip elsewhere.
        trip.passed.append(own)
        if other:
            # Whether these are aliases, or met a wall, is known when that trip ends.
            other.passed += trip.passed
        else:
            self._dispatcher.settle_passed(trip, place.url, known.cause if known else None)
        self._dispatcher.landed(trip)
        return False


def location(header: str, base: str) -> str:
    """Return the URL in a Location header, with no fragment or password."""
    # Headers are bytes, read as Latin-1. The server expects those very bytes back.
    first = header.partition("\n")[0]
    href = re.sub("[\x80-\xff]", lambda byte: quote(byte[0], encoding="latin-1"), first)
    url = resolve(href, base).partition("#")[0]
    return re.sub(r"^(\w+://)[^/]*@", r"\1", url)
