"""The judgement between reading a page and committing it: is this change believable?

A suspicious change is put on probation, with its page still leased, until the next pages show
whether it is the page's own or the whole site's. So the first page of an outage is as safe as the
last. A change that is not believed is held back in the store, and the earlier triples stay.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from artnet.crawl.results import RETRY_AFTER, SITEMAP, Result
from artnet.crawl.signatures import Signature
from artnet.crawl.symptoms import (
    Change,
    Sign,
    Symptom,
    past_of,
    replaced,
    sparse_symptom,
    symptom_of,
)
from artnet.network.model import DAY
from artnet.store import Store
from artnet.store.values import Content, Hold, Outcome
from artnet.store.witnesses import Witnesses

HELD = "held back"
_ENOUGH = {
    Sign.COLLAPSE: (10, 1),
    Sign.REPLACED: (3, 2),
    Sign.FIELDS_LOST: (25, 2),
    Sign.GONE: (200, 3),
    Sign.MOVED: (5, 3),
}
"""How many pages with one symptom settle that it is the site's: at once, and if no more come."""
_REFUTATIONS = {Sign.REPLACED: 3, Sign.MOVED: 3}
"""An overloaded site fails only some requests, so one good page does not clear these."""
_WITNESSES = 2
_LONGEST_PROBATION = 300
"""Pages of the host, after which a suspect is judged on the evidence that there is."""
_OUTAGE = 10
"""Pages in a row that are held back before their host is left alone."""
_VISITS = 3
_ONE_PAGE_WAIT = 2 * DAY
_SITE_WAIT = 30 * DAY


@dataclass(eq=False)
class _Suspect:
    change: Change
    symptom: Symptom
    unrefuted: set[str]
    """Its marks that no later page has spoken against."""
    doubts: int
    """How many more pages must speak against all of them."""
    since: int
    was: Hashable
    """What it said before. Copies of one page are no evidence about each other."""
    witnessed: bool = False


class ChangeChecker:
    """Judges the changes to one host's pages. Each method yields those that may now be committed.

    A change that is held back comes out as a failed visit that carries the proposal.
    """

    def __init__(self, store: Store, host: int, run: int) -> None:
        self._store, self._host, self._run = store, host, run
        self._witnesses = Witnesses(store.db)
        self._suspects: list[_Suspect] = []
        self._site_wide: set[tuple[Sign, str, str]] = set()
        """Each sign, kind and mark that many pages have shown since the last page without it."""
        self._held_as = {change.page: change.signature for change in store.held.all(host)}
        self._held = Counter(self._held_as.values())
        self._notices = {signature for signature, pages in self._held.items() if pages > 1}
        """What several held pages have said alike."""
        self._seen: dict[tuple[str, str], float] = {}
        """When a sound page last showed each kind and predicate. An empty one stands for any."""
        self._crawled_before = self._witnesses.was_crawled(host)
        self._pages = self._held_in_a_row = 0
        self._works = False
        self.more_to_fetch = False
        """Witnesses were queued."""

    @property
    def outage(self) -> bool:
        """Whether so many pages in a row were held back that the host should be left alone."""
        return self._held_in_a_row >= _OUTAGE

    def resume(self) -> None:
        """Begin to count anew, for a host that is taken up again."""
        self._held_in_a_row, self._works = 0, False

    def review(self, change: Change) -> Iterator[Change]:
        """Take in a page's change, which is also evidence about those on probation."""
        lease, outcome = change.lease, change.result.outcome
        if outcome.fingerprint is None or lease.kind == SITEMAP.name:
            yield change
            return
        self._pages += 1
        after = Signature.decode(outcome.content.signature if outcome.content else lease.signature)
        past = past_of(change, self._store.pages)
        self._crawled_before |= past is not None
        symptom = symptom_of(change, past) if past else self._of_new_page(change, after)
        if after and outcome.state == "done" and not self._is_notice(after):
            yield from self._refute(change, symptom, after)
        elif symptom and symptom.sign is Sign.MOVED:
            yield from self._refute(change, symptom, None)
        if symptom is None:
            yield self._believed(change)
        else:
            doubts = _REFUTATIONS.get(symptom.sign, 1)
            was = past.values if past else (outcome.content and outcome.content.alias) or lease.url
            suspect = _Suspect(change, symptom, set(symptom.marks), doubts, self._pages, was)
            self._suspects.append(suspect)
            yield from self._accuse(suspect)
        while self._suspects and self._pages - self._suspects[0].since > _LONGEST_PROBATION:
            yield from self._decide(self._suspects[0])

    def conclude(self, *, may_fetch: bool) -> Iterator[Change]:
        """Judge those on probation, as the host has no more pages due. First try for witnesses."""
        if may_fetch and sum(map(self._call_witnesses, self._suspects)):
            return
        while self._suspects:
            yield from self._decide(self._suspects[0], cut_short=not may_fetch)

    def _of_new_page(self, change: Change, after: Signature | None) -> Symptom | None:
        """A page with no past can only be compared with what other pages have turned into."""
        if after is None or not self._crawled_before:
            return None
        suspected = any(after.values in suspect.unrefuted for suspect in self._suspects)
        if suspected or self._is_notice(after):
            return replaced(after)
        return sparse_symptom(change.result.outcome)

    def _is_notice(self, signature: Signature) -> bool:
        return signature.values in self._notices

    def _refute(
        self, change: Change, symptom: Symptom | None, after: Signature | None
    ) -> Iterator[Change]:
        """Count a page that works against the symptoms that it does not share."""
        if symptom and symptom.sign is Sign.COLLAPSE:
            return
        kind, content = change.lease.kind, change.result.outcome.content
        present = {*(after.predicates if after else ())}
        present.update(name for name, found in (content.filled if content else {}).items() if found)

        def refuted(sign: Sign, its_kind: str, mark: str) -> bool:
            if sign in _REFUTATIONS:
                return not (symptom and mark in symptom.marks)
            sound = after is not None and its_kind in (kind, "")
            return sound and (sign is not Sign.FIELDS_LOST or mark in present)

        if symptom is None:
            self._held_in_a_row, self._works = 0, True
        if after and self._held_as:
            now = self._store.db.now()
            self._seen.update(((kind, mark), now) for mark in ("", *present))
        self._site_wide = {each for each in self._site_wide if not refuted(*each)}
        for suspect in list(self._suspects):
            sign, its_kind = suspect.symptom.sign, suspect.change.lease.kind
            left = {mark for mark in suspect.unrefuted if not refuted(sign, its_kind, mark)}
            if left:
                suspect.unrefuted = left
            elif suspect.doubts > 1:
                suspect.doubts -= 1
            else:
                yield self._verdict(suspect, site_wide=False, refuted=True)

    def _accuse(self, suspect: _Suspect) -> Iterator[Change]:
        group, sign = self._group(suspect), suspect.symptom.sign
        if self._was_refuted_since_held(suspect):
            yield self._verdict(suspect, site_wide=False, refuted=True)
            return
        if _different(group) >= _ENOUGH[sign][0]:
            self._site_wide.update(self._keys(suspect))
        notice = sign is Sign.REPLACED and not self._notices.isdisjoint(suspect.symptom.marks)
        if notice or not self._site_wide.isdisjoint(self._keys(suspect)):
            yield from (self._verdict(each, site_wide=True) for each in group)
        elif len(group) == 1 and suspect.change.lease.state == "failed":
            # It was probably held before, and the only other pages due may be its like.
            self._call_witnesses(suspect)

    def _was_refuted_since_held(self, suspect: _Suspect) -> bool:
        """Held pages go last, so the pages that speak for them have come before."""
        sign, lease = suspect.symptom.sign, suspect.change.lease
        if sign in _REFUTATIONS or self._held_as.get(lease.id) != _signature(suspect.symptom):
            return False
        marks = suspect.unrefuted if sign is Sign.FIELDS_LOST else {""}
        seen = min(self._seen.get((lease.kind, mark), 0) for mark in marks)
        held = self._store.held.get(lease.id) if seen else None
        return held is not None and seen > held.seen_since

    def _decide(self, suspect: _Suspect, *, cut_short: bool = False) -> Iterator[Change]:
        """Judge a suspect and its like, which no page has spoken for."""
        group, sign = self._group(suspect), suspect.symptom.sign
        before = Signature.decode(suspect.change.lease.signature)
        # A listing's first page takes all its following pages' records with it.
        listing = bool(before and before.main) and suspect.change.lease.kind == "source"
        site_wide = (
            _different(group) >= _ENOUGH[sign][1]
            or (cut_short and sign is not Sign.REPLACED)
            or (sign is Sign.GONE and listing)
        )
        yield from (self._verdict(each, site_wide=site_wide) for each in group)

    def _call_witnesses(self, suspect: _Suspect) -> bool:
        sign, lease = suspect.symptom.sign, suspect.change.lease
        group = self._group(suspect)
        # A known page that has only changed is too common to spend requests on.
        changed = sign in _REFUTATIONS and lease.fingerprint is not None
        if changed or any(each.witnessed for each in group):
            return False
        suspect.witnessed = True
        # The site's one listing has no others of its kind, but any page shows whether it is up.
        kinds = [lease.kind, None] if sign is Sign.GONE else [lease.kind]
        found = any(self._witnesses.queue(self._host, k, self._run, _WITNESSES) for k in kinds)
        self.more_to_fetch |= found
        return found

    def _keys(self, suspect: _Suspect) -> set[tuple[Sign, str, str]]:
        sign = suspect.symptom.sign
        kind = "" if sign in (*_REFUTATIONS, Sign.GONE) else suspect.change.lease.kind
        # Errors that name their page all differ, and are one outage all the same.
        return {(sign, kind, "" if sign is Sign.COLLAPSE else m) for m in suspect.unrefuted}

    def _group(self, suspect: _Suspect) -> list[_Suspect]:
        keys = self._keys(suspect)
        return [each for each in self._suspects if not keys.isdisjoint(self._keys(each))]

    def _is_shared(self, suspect: _Suspect) -> bool:
        """Return whether a replaced page now says the same as one that has collapsed."""
        marks = suspect.symptom.marks
        if suspect.symptom.sign is not Sign.REPLACED:
            return False
        collapsed = (each.symptom for each in self._suspects if each.symptom.sign is Sign.COLLAPSE)
        held_itself = self._held_as.get(suspect.change.lease.id) == min(marks)
        return self._held[min(marks)] > held_itself or any(marks == s.marks for s in collapsed)

    def _verdict(self, suspect: _Suspect, *, site_wide: bool, refuted: bool = False) -> Change:
        """End a probation: let the change through, confirm one held earlier, or hold it back."""
        self._suspects.remove(suspect)
        change, (sign, _, reason) = suspect.change, suspect.symptom
        proposal, signature = change.result.outcome, _signature(suspect.symptom)
        if not site_wide and sign is not Sign.COLLAPSE and not self._is_shared(suspect):
            return self._believed(change)
        held = self._store.held.get(change.lease.id)
        again = held if held and held.signature == signature else None
        self._forget_hold(change)
        self._held_as[change.lease.id] = signature
        self._held[signature] += 1
        if self._held[signature] > 1:
            self._notices.add(signature)
        notice = sign in (Sign.COLLAPSE, Sign.REPLACED) and signature in self._notices
        alone = not notice and (refuted or self._held.total() == 1)
        wait = min(proposal.revisit, _ONE_PAGE_WAIT) if alone else _SITE_WAIT
        visits = again.visits + 1 if again else 1
        if again and visits >= _VISITS and self._store.db.now() - again.seen_since >= wait:
            emptied = sign is Sign.COLLAPSE or change.lease.fingerprint is None
            if not (notice and emptied and proposal.state == "done"):
                return self._believed(change)
            # It is how the site says that a page is gone, and it is no entity's name.
            gone = replace(proposal, state="gone", cause="a standing notice", content=Content())
            return self._believed(Change(change.lease, Result(gone)))
        redesign = _is_redesign(change, sign)
        # Known cases on a site that works must not keep its other held pages from being asked.
        if not (redesign or refuted or (again and self._works)):
            self._held_in_a_row += 1
        return self._hold(change, Hold(reason, proposal, signature), visits, redesign)

    def _believed(self, change: Change) -> Change:
        self._forget_hold(change)
        return change

    def _forget_hold(self, change: Change) -> None:
        if (signature := self._held_as.pop(change.lease.id, None)) is not None:
            self._held[signature] -= 1

    def _hold(self, change: Change, hold: Hold, visits: int, redesign: bool) -> Change:
        proposal = hold.proposal
        soon = min(proposal.revisit, RETRY_AFTER * 2 ** min(visits - 1, 5), DAY)
        outcome = Outcome("failed", f"{HELD}: {hold.reason}", None, soon, hold=hold)
        content = proposal.content
        if content and redesign:
            # The page is real, so its links are followed and its empty fields are counted.
            outcome = replace(outcome, content=replace(content, statements=None))
            result = Result(outcome, change.result.candidates)
            return Change(change.lease, result, change.reading)
        return Change(change.lease, Result(outcome))


def _signature(symptom: Symptom) -> str:
    return ",".join(sorted(symptom.marks))


def _different(group: list[_Suspect]) -> int:
    """Count a group's pages. Where the sign is that they became alike, copies count once."""
    return len({each.was if each.symptom.sign in _REFUTATIONS else each for each in group})


def _is_redesign(change: Change, sign: Sign) -> bool:
    content = change.result.outcome.content
    before = Signature.decode(change.lease.signature)
    after = Signature.decode(content.signature if content else None)
    return sign is Sign.FIELDS_LOST or bool(before and after and before.heading == after.heading)
