"""From a page's result to the recorder, by way of the check of its change."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from artnet.crawl import results
from artnet.crawl.change_checks import ChangeChecker
from artnet.crawl.results import Result
from artnet.crawl.slots import HostSlot
from artnet.crawl.symptoms import Change
from artnet.crawl.tasks import FetchTask, Hop, Stage
from artnet.store.runs import Runs
from artnet.store.values import Content

if TYPE_CHECKING:
    from artnet.crawl.dispatch import Dispatcher


class Committer:
    """Ends a dispatcher's leases in the store, and tells it what work that has made."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._recorder, self._tasks = dispatcher.recorder, dispatcher.tasks
        self._checkers: dict[HostSlot, ChangeChecker] = {}
        self.on_held: Callable[[str], object] = lambda url: None
        """Told of each page whose response is taken for an outage's, before that is committed."""

    def open(self, slot: HostSlot) -> None:
        """Begin to check a host's changes."""
        recorder = self._recorder
        self._checkers[slot] = ChangeChecker(recorder.store, slot.number, recorder.worker.run)

    def resume(self, slot: HostSlot) -> None:
        self._checkers[slot].resume()

    def review(self, slot: HostSlot, change: Change) -> None:
        """Record a change: now, or when other pages have shown whether to believe it."""
        lease, decided = change.lease, list(self._checkers[slot].review(change))
        if not any(each.lease is lease for each in decided):
            task = FetchTask(slot, lease.url, lease, proposal=change.result.outcome.content)
            self._tasks.move(task, Stage.PROBATION)
        self.record(slot, decided)

    def conclude(self, slot: HostSlot, *, may_fetch: bool) -> None:
        """Have a host's suspicious changes judged, as no more of its pages are coming."""
        self.record(slot, list(self._checkers[slot].conclude(may_fetch=may_fetch)))

    def record(self, slot: HostSlot, changes: Iterable[Change]) -> None:
        """Commit changes that were judged, and wake the hosts that they gave work to."""
        dispatcher = self._dispatcher
        for change in changes:
            lease, outcome = change.lease, change.result.outcome
            if outcome.hold and outcome.content is None:
                self.on_held(lease.url)
            dispatcher.wake_for(self._recorder.commit(lease, change.result, change.reading))
            slot.counts[outcome.state] += 1
            slot.due_at = min(slot.due_at, dispatcher.clock() + outcome.revisit)
            for task in [t for t in self._tasks.at(slot, Stage.PROBATION) if t.lease is lease]:
                dispatcher.close(task)
                self.end_redirects(task, lease.url)
        checker = self._checkers[slot]
        if checker.outage:
            dispatcher.stop(slot, "page after page is held back, so it seems to be out of order")
        if checker.more_to_fetch:
            checker.more_to_fetch = False
            self._recorder.frontier.look_again()
            slot.empty.clear()
            dispatcher.wake(slot)

    def flush(self) -> None:
        """Write the results that wait in the recorder's batch."""
        self._dispatcher.wake_for(self._recorder.flush())

    def end_redirects(self, task: FetchTask, target: str, dead_end: str | None = None) -> None:
        """Make the pages that redirected aliases of ``target``, or failures at a dead end."""
        for lease, host, kind in task.redirected:
            if dead_end:
                outcome = results.refused(kind, "failed", dead_end)
            else:
                alias = Content(alias=target)
                outcome = results.confirmed(self._recorder.extractor, host, kind, "alias", alias)
            self._dispatcher.commit(lease, self._dispatcher.slot(host), Result(outcome))

    def release(self, hop: Hop, stopped: HostSlot) -> None:
        """End the lease of a page whose request cannot go on, as its host was given up."""
        if hop.lease.host == stopped.number:
            # It was requested, so the budget stays charged.
            runs = Runs(self._recorder.store.db)
            runs.release(self._recorder.worker, [hop.lease.id], requested=True)
        else:
            # Back in the frontier, its own host would be asked for it again at once.
            cause = f"redirect to a host that was given up: {stopped.origin}"
            own = next(s for s in self._dispatcher.slots.values() if s.number == hop.lease.host)
            outcome = results.refused(hop.kind, "failed", cause)
            self._dispatcher.commit(hop.lease, own, Result(outcome))
