"""A topic as a sentence-embedding model sees it, in whatever language either is written."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from artnet.semantics.embeddings import load_encoder

OPENING = 400
"""The characters of a text that are embedded."""
ON_TOPIC = 3.0
"""The similarity, in standard deviations, at which a text is as likely on the topic as not."""
STEEPNESS = 1.0
_LABELS = 12
_REMEMBERED = 20_000
_SENSE_NAME = re.compile(r"\bwn:|-(?:noun|verb|adj\w*|adverb)-\d+")
# Models differ in how alike they find unrelated texts. These subjects set the scale.
BACKGROUND = """
accounting, agriculture, airport, anatomy, Argentina, baking, bicycle, bridge, calendar, carpentry,
chess, China, cinema, climate, contact us, copper, court of law, dance, desert, election, engine,
fashion, fishing, football, forest, furniture, geometry, grammar, holiday, home page, horse,
hospital, hotel, insurance, island, John Smith, kitchen, London, marriage, Middle Ages, money,
mountain, newspaper, next page, novel, opera, painting, philosophy, police, prayer, privacy policy,
radio, river, salary, school, shopping, software, soldier, star, tea, traffic, virus, wool
"""


class TopicEmbedding:
    """Measures how similar texts are to a description, an ontology's labels or examples."""

    def __init__(
        self, model: str, description: str, labels: Sequence[str], examples: Sequence[str]
    ) -> None:
        self._encoder = load_encoder(model)
        background = self._encoder.encode([each.strip() for each in BACKGROUND.split(",")])
        self._centre = background.mean(axis=0)
        description = _SENSE_NAME.sub("", description).replace("_", " ")
        texts = [description, ", ".join(labels[:_LABELS]), *(e[:OPENING] for e in examples)]
        self._topic = _unit(self._embed(list(filter(None, texts))).mean(axis=0))
        # Subjects that happen to be close to the topic must not widen the scale.
        unrelated = _unit(background - self._centre) @ self._topic
        self._deviation = max(float(np.median(np.abs(unrelated))) / 0.6745, 0.01)
        self._known: dict[str, float] = {}

    def similarities(self, texts: Iterable[str]) -> list[float]:
        """Return how many standard deviations each text is closer to the topic than is usual.

        The texts that are new are embedded as one batch.
        """
        openings = [text[:OPENING] for text in texts]
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        if new := [text for text in dict.fromkeys(openings) if text and text not in self._known]:
            found = self._embed(new) @ self._topic / self._deviation
            self._known.update(zip(new, found.tolist(), strict=True))
        return [self._known.get(text, 0.0) for text in openings]

    def combined(self, text: str, evidence: float, with_wordnet: bool) -> float:
        """Return the ``evidence`` of a text's words together with the model's. 1 is enough."""
        if not any(map(str.isalnum, text)):
            return evidence
        (similarity,) = self.similarities([text])
        own = math.exp(min(STEEPNESS * (similarity - ON_TOPIC), 3.0))
        return (evidence + own) / 2 if with_wordnet else evidence + own

    def _embed(self, texts: Sequence[str]) -> Any:
        return _unit(self._encoder.encode(texts) - self._centre)


def _unit(vectors: Any) -> Any:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
