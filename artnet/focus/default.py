"""The default strategy."""

from artnet.focus.strategy import Candidate, Strategy, Visit


class Default(Strategy):
    """Scores a link by its anchor's closeness to the topic and by the pages that lead to it."""

    def score(self, link: Candidate, visit: Visit) -> float:
        link.notes["parents"] = parents = link.notes.get("parents", 0) + 1
        link.notes["relevance"] = relevance = link.notes.get("relevance", 0) + visit.relevance
        return float(0.6 * self.topic.score(link.anchor) + 0.4 * relevance / (parents + 1))
