"""Wanted works, indexed so that a link's words or a page's metadata find them at once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b

from artnet.extraction.embedded.works import Work, find_doi
from artnet.semantics.words import STOP_WORDS, words

Matches = dict[str, float]
"""How well a text matches each of some works, from 0 to 1, by the work's key."""

_SAME_TITLE = 0.85
_LONG_TITLE = 4
_MOST_OF_TITLE = 0.6


class Catalogue:
    """Looks up wanted works by title, DOI, author or venue. Keys survive edits to the list."""

    def __init__(self, works: Iterable[Work]) -> None:
        self.works = {_key(work): work for work in works}
        self._by_doi = {work.doi: key for key, work in self.works.items() if work.doi}
        self._titles = {key: _telling(work.title) for key, work in self.works.items()}
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_surname: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._by_venue: dict[frozenset[str], list[str]] = defaultdict(list)
        for key, work in self.works.items():
            for word in self._titles[key]:
                self._by_word[word].append(key)
            for given, surname in map(_name, work.authors):
                self._by_surname[surname].append((key, given))
            if venue := _telling(work.venue):
                self._by_venue[venue].append(key)

    def titles(self, text: str) -> Matches:
        """Return the works whose DOI or most of whose title is in a text, by the share found."""
        hits = Counter(key for word in _telling(text) for key in self._by_word.get(word, ()))
        shares = {key: count / len(self._titles[key]) for key, count in sorted(hits.items())}
        matches = {key: share for key, share in shares.items() if share >= _MOST_OF_TITLE}
        return matches | ({key: 1.0} if (key := self._by_doi.get(find_doi(text))) else {})

    def authors(self, text: str) -> Matches:
        """Return the works of the authors that a text names: 1, or less for a bare surname."""
        found = words(text)
        matches: Matches = {}
        for at, word in enumerate(found):
            beside = found[max(at - 2, 0) : at] + found[at + 1 : at + 2]
            # Home pages are often at /~alee.
            for surname, others in ((word, beside), (word[1:], [word[0]])):
                for key, given in self._by_surname.get(surname, ()):
                    if any(_may_be(given, other) for other in others):
                        matches[key] = 1.0
                    elif surname == word:
                        matches.setdefault(key, 0.5)
        return matches

    def venues(self, text: str) -> Matches:
        """Return the works whose journal or conference a text names."""
        found = _telling(text)
        return {
            key: 1.0 for venue, keys in self._by_venue.items() if venue <= found for key in keys
        }

    def identify(self, seen: Work, text: str) -> Iterator[str]:
        """Yield the keys of the works that a document is, by its metadata and its ``text``."""
        if seen.doi in self._by_doi:
            yield self._by_doi[seen.doi]
            return
        title = _telling(seen.title)
        for key in self.titles(seen.title):
            work, wanted = self.works[key], self._titles[key]
            if len(title & wanted) < _SAME_TITLE * len(title | wanted) or (work.doi and seen.doi):
                continue
            # A preprint may be a year or two older than the work as published.
            if work.date and seen.date and abs(int(work.date) - int(seen.date[:4])) > 2:
                continue
            named = set(words(" ".join(seen.authors) or text))
            # Some PDFs show no authors, and then a long title has to do.
            is_enough = not work.authors or (not named and len(wanted) >= _LONG_TITLE)
            if is_enough or any(_name(author)[1] in named for author in work.authors):
                yield key


def _key(work: Work) -> str:
    name = work.doi or " ".join([*words(work.title), work.date, *words("".join(work.authors[:1]))])
    return blake2b(name.encode(), digest_size=5).hexdigest()


def _telling(text: str) -> frozenset[str]:
    found = frozenset(words(text))
    return found - STOP_WORDS or found


def _name(author: str) -> tuple[str, str]:
    """Return the first given name and the surname, of ``Ann B. Lee`` and ``Lee AB`` alike."""
    parts = words(re.sub(r",? (?:Jr|Sr)\.?$", "", author)) or [""]
    if len(parts) > 1 and re.search(r"[a-z]\S* (?:[A-Z]\.?-?){1,3}$", author):
        return words(author.rpartition(" ")[2])[0][0], words(author.rpartition(" ")[0])[-1]
    return parts[0] if len(parts) > 1 else "", parts[-1]


def _may_be(given: str, word: str) -> bool:
    return given == word or (1 in (len(given), len(word)) and given[:1] == word[:1])
