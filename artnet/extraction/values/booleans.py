"""Yes and no."""

from artnet.errors import RefusedError
from artnet.extraction.values.languages import plain

_WORDS = {
    "true": "true 1 yes y on ✓ ✔ ✅ ☑ ano áno ja oui sí sì sim tak da да так ναι evet igen kyllä "
    "jah taip jā ya 是 有 はい あり 예 네 نعم כן हाँ",
    "false": "false 0 no n off ✗ ✘ ✕ × ❌ ☐ ne nie nein nee nej nei non não nu нет не ні όχι "
    "hayır nem ei tidak 否 不是 无 いいえ なし 아니요 아니오 لا לא नहीं",
}
_MEANINGS = {plain(word): meaning for meaning, words in _WORDS.items() for word in words.split()}


def read_boolean(text: str, language: str | None) -> str:
    """Return ``true`` or ``false``. These words mean the same in every language that has them."""
    word = plain(text).strip(".!\ufe0f ").removeprefix("https://schema.org/")
    if (meaning := _MEANINGS.get(word.removeprefix("http://schema.org/"))) is None:
        raise RefusedError("not a boolean", text)
    return meaning
