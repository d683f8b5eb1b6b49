"""A cache for functions of one word, which are called millions of times."""

from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")
_SIZE = 100_000


class _Memo(dict[str, _T]):
    def __init__(self, function: Callable[[str], _T]) -> None:
        super().__init__()
        self._function = function

    def __missing__(self, word: str) -> _T:
        if len(self) >= _SIZE:
            self.clear()
        self[word] = value = self._function(word)
        return value


def memo(function: Callable[[str], _T]) -> Callable[[str], _T]:
    """Remember a function's results. A hit costs far less than in ``lru_cache``, which reorders."""
    return _Memo(function).__getitem__
