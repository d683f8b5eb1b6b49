"""Pages grouped by latent semantic indexing, and new pages placed by their nearest neighbours."""

import warnings
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from artnet.focus.models.text_classifier import Terms, Weighting

DIMENSIONS = 30


class Clusters:
    """Clusters pages by EM. The targets are too few for that, so they are made cluster 0."""

    def __init__(self, pages: Sequence[Terms], targets: Sequence[bool], count: int) -> None:
        self._weighting = Weighting("tfidf", pages)
        self._axes: dict[str, np.ndarray] = {}
        self._points = np.zeros((len(pages), 0))
        self.labels = [0 if target else 1 for target in targets]
        """The cluster of each page."""
        vectors = list(map(self._weighting.unit, pages))
        if not any(vectors):
            return
        vectoriser = DictVectorizer()
        matrix = vectoriser.fit_transform(vectors)
        axes = randomized_svd(matrix, min(DIMENSIONS, *matrix.shape), random_state=0)[2].T
        self._axes = dict(zip(vectoriser.feature_names_, axes, strict=True))
        self._points = normalize(matrix @ axes)
        others = np.flatnonzero(self.labels)
        if len(others) > count:
            with warnings.catch_warnings(action="ignore"):  # Identical pages make EM warn.
                mixture = GaussianMixture(count, covariance_type="spherical", random_state=0)
                for page, label in zip(
                    others, mixture.fit_predict(self._points[others]), strict=True
                ):
                    self.labels[page] += int(label)

    def place(self, page: Terms, neighbours: int) -> int:
        """Return the cluster that a page's nearest neighbours vote for, each with its cosine."""
        point = np.zeros(self._points.shape[1])
        for term, weight in self._weighting.unit(page).items():
            point += weight * self._axes[term]
        cosines = self._points @ point
        votes: dict[int, float] = defaultdict(float)
        for row in np.argsort(-cosines, kind="stable")[:neighbours]:
            votes[self.labels[row]] += cosines[row]
        # A page with no known word must not pass for a target.
        return max(votes, key=votes.__getitem__) if point.any() else max(self.labels)
