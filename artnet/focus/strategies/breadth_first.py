"""The order of a crawler that knows no topic, to compare the others with."""

from artnet.focus.strategy import Candidate, Strategy, Visit


class BreadthFirst(Strategy):
    """Fetches the pages nearest to a seed first, in the order in which they were found."""

    def score(self, link: Candidate, visit: Visit) -> float:
        depth: int = min(link.notes.get("depth", visit.depth + 1), visit.depth + 1)
        link.notes["depth"] = depth
        return 1 / depth
