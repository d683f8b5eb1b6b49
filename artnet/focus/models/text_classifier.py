"""Naive Bayes or a support vector machine, over binary, TF or TF-IDF weights."""

import math
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence

from artnet.errors import InputError, nearest

METHODS = ("svm", "bayes")
WEIGHTS = ("tfidf", "tf", "binary")
Terms = Mapping[str, int]
"""How often each term occurs in a document."""

_SMOOTHING = 0.03


def check_choices(method: str, weights: str) -> None:
    """Raise InputError unless both are known."""
    for name, value, valid in (("method", method, METHODS), ("weights", weights, WEIGHTS)):
        if value not in valid:
            raise InputError(f"The option {name} cannot be '{value}'. {nearest(value, valid)}")


class Weighting:
    """The three weights of the survey's section 2.2, over a collection of documents."""

    def __init__(self, kind: str, documents: Sequence[Terms]) -> None:
        self._kind = kind
        spread = Counter(term for terms in documents for term in terms)
        self._idf = {term: math.log(len(documents) / count) for term, count in spread.items()}

    def weigh(self, terms: Terms) -> dict[str, float]:
        """Return a document's weights for the terms that the collection has."""
        known = {term: count for term, count in terms.items() if term in self._idf}
        if self._kind == "tfidf":  # Formula 5.
            total = sum(terms.values())
            return {term: count / total * self._idf[term] for term, count in known.items()}
        return {term: 1.0 if self._kind == "binary" else count for term, count in known.items()}

    def unit(self, terms: Terms) -> dict[str, float]:
        """Return the weights at length 1, so that an anchor and a whole page can be compared."""
        weights = self.weigh(terms)
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items() if weight}


class Classifier:
    """Learns from documents of two or more classes. Every class is taken to be equally likely."""

    def __init__(
        self, documents: Sequence[Terms], labels: Sequence[str], method: str, weights: str
    ) -> None:
        self.classes = sorted(set(labels))
        self._weighting = Weighting(weights, documents)
        self._biases = [0.0] * len(self.classes)
        self._coefficients: dict[str, list[float]] = {}
        vectors = [self._weighting.unit(terms) for terms in documents]
        if any(vectors) and len(self.classes) > 1:
            self._fit(vectors, labels, method)

    def shares(self, terms: Terms) -> dict[str, float]:
        """Return each class's share of belief, the softmax of the model's scores."""
        # Both models are linear. Summing here takes microseconds, and a call to scikit-learn a
        # millisecond, which a crawl cannot pay for each link.
        scores = self._biases
        for term, weight in self._weighting.unit(terms).items():
            if row := self._coefficients.get(term):
                scores = [score + weight * c for score, c in zip(scores, row, strict=True)]
        highest = max(scores)
        odds = [math.exp(score - highest) for score in scores]
        return {name: odd / sum(odds) for name, odd in zip(self.classes, odds, strict=True)}

    def predict(self, terms: Terms) -> tuple[str, float]:
        """Return the likeliest class and its share."""
        return max(self.shares(terms).items(), key=lambda pair: pair[1])

    def _fit(self, vectors: list[dict[str, float]], labels: Sequence[str], method: str) -> None:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.naive_bayes import MultinomialNB
        from sklearn.svm import LinearSVC

        vectoriser = DictVectorizer()
        matrix = vectoriser.fit_transform(vectors)
        # liblinear takes only 32-bit indices.
        matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
        with warnings.catch_warnings(action="ignore"):
            if method == "bayes":
                sizes = Counter(labels)
                balance = [len(labels) / len(sizes) / sizes[label] for label in labels]
                model = MultinomialNB(alpha=_SMOOTHING).fit(matrix, labels, balance)
                rows = model.feature_log_prob_.T.tolist()
            else:
                model = LinearSVC(class_weight="balanced", random_state=0).fit(matrix, labels)
                rows, self._biases = model.coef_.T.tolist(), model.intercept_.tolist()
        if len(self._biases) == 1:  # For two classes, the machine scores only the second.
            rows, self._biases = [[-c, c] for (c,) in rows], [-self._biases[0], self._biases[0]]
        self._coefficients = dict(zip(vectoriser.feature_names_, rows, strict=True))
