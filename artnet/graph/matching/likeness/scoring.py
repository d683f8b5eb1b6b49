"""From evidence to probabilities, with weights learnt from the data itself.

This is expectation maximisation. An entity has at most one match in each other source, so the
rivals of a good pair are examples of what a false pair looks like. A logistic regression is fitted
to those examples, and held near the starting weights where they are few.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from artnet.graph.matching.likeness.margins import Margins
from artnet.graph.matching.likeness.table import Vector
from artnet.graph.matching.pairs import LIKELY, SURE

_BIAS = -6.5
_EXPLAINED = 0.75
_ROUNDS = 15
_SAMPLE = 40_000
_PULL = 0.5
"""How strongly a weight is held to its starting value."""
_UNSEEN = 20
_CHUNK = 100_000


class Rivalry:
    """Which pairs compete: those of one entity with one other source."""

    def __init__(self, sources: Vector, left: Vector, right: Vector) -> None:
        count = int(sources.max(initial=0)) + 1
        self.sides = [
            np.unique(one.astype(np.int64) * count + sources[other], return_inverse=True)[1]
            for one, other in ((left, right), (right, left))
        ]
        self._free = np.ones(len(left))

    def probabilities(self, log_odds: Vector, passes: int = 15) -> Vector:
        """Share each entity's belief among its pairs, by loopy belief propagation.

        A call goes on from the messages of the last one.
        """
        odds = np.exp(np.clip(log_odds, -30, 30))
        first, second = self.sides
        free = self._free
        for _ in range(passes):
            asked = odds / (1 + _others(first, odds * free))
            free = 1 / (1 + _others(second, asked))
        self._free = free
        shares: Vector = odds * free / (1 + np.bincount(first, odds * free)[first])
        return shares


def _others(groups: Vector, values: Vector) -> Vector:
    others: Vector = np.maximum(0, np.bincount(groups, values)[groups] - values)
    return others


def _weigh(evidence: Vector, weights: Vector) -> Vector:
    """Return each pair's log odds. The last weight is the bias."""
    bias = float(weights[-1])
    parts = (evidence[start : start + _CHUNK] for start in range(0, len(evidence), _CHUNK))
    return np.asarray(np.concatenate([part.astype(float) @ weights[:-1] for part in parts]) + bias)


def log_odds(evidence: Vector, start: Vector, rivalry: Rivalry) -> Vector:
    """Learn the weights, and return each pair's log odds before its rivals are considered."""
    learnt = _learn(evidence, np.append(start, _BIAS), rivalry)
    margins = Margins(evidence, rivalry.sides)
    if rivalry.probabilities(learnt)[margins.clear].sum() >= _EXPLAINED * margins.least_true:
        return learnt
    evidence = np.column_stack([evidence, margins.as_evidence()])
    ranked = margins.clear[np.argsort(-learnt[margins.clear], kind="stable")]
    start = np.append(start, [1, 1, _BIAS - 2])
    by_margin = _learn(evidence, start, rivalry, ranked[: margins.least_true])
    # A lead over rivals makes a match likely, but never sure.
    likely = rivalry.probabilities(by_margin) >= LIKELY
    return np.where(likely, np.maximum(learnt, logit((LIKELY + SURE) / 2)), learnt)


def _learn(evidence: Vector, start: Vector, rivalry: Rivalry, true: Vector | None = None) -> Vector:
    step = -(-len(evidence) // _SAMPLE)
    sample = np.column_stack([evidence[::step].astype(float), np.ones(len(evidence[::step]))])
    weights, boost = start, 0.0
    for _ in range(_ROUNDS):
        beliefs = rivalry.probabilities(_weigh(evidence, weights) + boost, passes=3)
        if true is not None:
            beliefs[true] = 1
        weights = _fit(sample, beliefs[::step], weights, start)
        # The more entities have a match, the likelier it is that one without a rival has too.
        shares = [beliefs.sum() / (side.max() + 1 + _UNSEEN) for side in rivalry.sides]
        boost = -float(np.log1p(-np.minimum(shares, 0.995)).sum())
    return _weigh(evidence, weights) + boost


def _fit(evidence: Vector, beliefs: Vector, weights: Vector, start: Vector) -> Vector:
    def loss(tried: Vector) -> tuple[float, Vector]:
        logits, moved = evidence @ tried, tried - start
        misfit = np.logaddexp(0, logits).sum() - beliefs @ logits
        slope = evidence.T @ (expit(logits) - beliefs)
        return misfit + _PULL * moved @ moved / 2, slope + _PULL * moved

    bounds = [(0, None) if each > 0 else (None, 0) for each in start[:-1]] + [(None, None)]
    found = minimize(loss, weights, jac=True, bounds=bounds, options={"maxiter": 30})
    return np.asarray(found.x)
