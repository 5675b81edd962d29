"""Text reduced to what two honest copies of it have in common."""

import re
import unicodedata
from functools import lru_cache

_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
    | {"&": " and ", "×": "x", "∞": " infty ", "ʼ": "", "’": "", "'": "", "´": "", "`": ""}
)
_GREEK = re.compile("[α-ω]")


@lru_cache(maxsize=50_000)
def words(text: str) -> tuple[str, ...]:
    """In lower case, without accents or punctuation, and with Greek letters spelt out."""
    letters = unicodedata.normalize("NFKD", text.replace("´", "")).casefold()
    bare = "".join(c for c in letters.translate(_PLAIN_LETTERS) if not unicodedata.combining(c))
    spelt = _GREEK.sub(lambda found: f" {unicodedata.name(found[0]).split()[-1].lower()} ", bare)
    return tuple(re.findall(r"[^\W_]+", spelt.replace(" lamda ", " lambda ")))


def squeezed(text: str) -> str:
    return "".join(words(text))


def is_latin(text: str) -> bool:
    letters = squeezed(text)
    return 2 * sum(letter.isascii() for letter in letters) >= len(letters)
