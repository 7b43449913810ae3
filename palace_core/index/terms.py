"""Search terms. Text is expanded here, so that FTS5 only has to split on spaces.

An identifier yields its parts and their concatenation, each stemmed: `getUsersById` becomes
`get user by id getusersbyid`. Scripts that are written without spaces yield overlapping pairs.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Collection
from functools import cache
from typing import Any, TypeVar

import apsw

K = TypeVar("K")
V = TypeVar("V")

_LONGEST_WORD = 120  # anything longer is encoded data
_MEMO_SIZE = 200_000
_SEPARATE = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == 95 else 32 for byte in range(256))
_MARKED_NAMES = (("+", "C++", "cpp "), ("#", "C#", "csharp "))
_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+").findall
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002fa1f"
)
_SUFFIXES = "e s y i ed er ing ion al ll ul ent ant ator ic ou ism"
_ENDINGS = tuple(_SUFFIXES.split())  # Porter changes no word that ends otherwise
# Porter would miss the first, and take the others for `set`, `generate` and `local`.
_IRREGULAR = {
    "ids": "id",
    "setting": "setting",
    "settings": "setting",
    "generic": "generic",
    "generics": "generic",
    "locale": "locale",
    "locales": "locale",
}
# A word's script tells its language well enough, except for Latin letters, which are taken for English.
_SNOWBALL = {
    "ARABIC": "arabic",
    "ARMENIAN": "armenian",
    "CYRILLIC": "russian",
    "DEVANAGARI": "hindi",
    "GREEK": "greek",
    "TAMIL": "tamil",
}
_DOCUMENT = apsw.FTS5_TOKENIZE_DOCUMENT
_stemming = threading.Lock()


class _Memo(dict[K, V]):
    """A cache whose hits cost one dictionary look-up and no Python call."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) > _MEMO_SIZE:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def expand(text: str) -> str:
    """Return the search terms of `text` (stemmed parts of its words) in order, separated by spaces."""
    return " ".join(map(_expansions.__getitem__, _split(text)))


def words_in(text: str) -> list[str]:
    """The words and identifiers of `text`, as they are written."""
    return [word for raw in _split(text) for word in _words(raw.decode(errors="ignore"))]


def parts_of(word: str) -> list[str]:
    """The lower-case parts of a word: `parseHTML5` has `parse`, `html` and `5`."""
    if word.isascii():
        if word[:1].isdigit() and word.isalnum():
            return [word.lower()]  # a number or a hash is no identifier
        return " ".join(_PARTS(word)).lower().split()
    if _patterns()[1].match(word):
        return [word[i : i + 2] for i in range(max(1, len(word) - 1))]
    plain = _unaccented(word)
    if plain.isascii():
        return parts_of(plain)
    if not (plain.islower() or plain.istitle()):  # camel case in another alphabet
        triples = zip(f" {plain}", plain, f"{plain[1:]} ", strict=False)
        plain = "".join("_" * (b.isupper() and (a.islower() or c.islower())) + b for a, b, c in triples)
    return [part for part in plain.casefold().split("_") if part]


def stem(part: str) -> str:
    return _stems[part]


def stems_of(text: str) -> list[str]:
    """The stem of each part of each word, without the concatenations that `expand` adds."""
    if text.isidentifier() and text.isascii():  # its expansion is usually cached
        terms = _expansions[text.encode()].split()
        return terms[:-1] or terms
    return [_stems[part] for word in words_in(text) for part in parts_of(word)]


def key_of(name: str) -> str:
    """Return a name in lower case without separators, so that `get_user` and `getUser` are equal."""
    if name.isascii():
        return name.encode().translate(_SEPARATE).translate(None, b"_ ").lower().decode()
    return "".join(words_in(name)).replace("_", "").casefold()


def keys_of(names: Collection[str]) -> str:
    """Return the `key_of` each name, separated by spaces."""
    return " ".join(map(key_of, names))


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _patterns()[1].match(word) is not None


def is_prefix(term: str) -> bool:
    """Whether a term is one character of a spaceless script, which matches the pairs that it starts."""
    return len(term) == 1 and is_unspaced(term)


def _split(text: str) -> list[bytes]:
    for mark, name, word in _MARKED_NAMES:
        if mark in text:  # one character is far quicker to look for than two
            text = text.replace(name, word)
    return text.encode(errors="ignore").translate(_SEPARATE).split()


def _words(run: str) -> list[str]:
    """Split text into words at non-ASCII punctuation, and where a script without spaces starts or ends."""
    if run.isascii():
        return [run]
    return _patterns()[0].findall(unicodedata.normalize("NFKC", run))


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    """Return the regular expressions for words, for scripts without spaces and for accents."""
    # \w leaves out the vowel signs of Indic scripts, which are inside words.
    letters = rf"[^\W{_UNSPACED}]+|[\u0900-\u0963\u0966-\u0dff]+"
    return tuple(map(re.compile, (rf"[{_UNSPACED}]+|(?>{letters})++", f"[{_UNSPACED}]", "[\u0300-\u036f]")))


def _unaccented(word: str) -> str:
    """Return a word without accents. Cyrillic's short i keeps its mark, since it is a letter of its own."""
    apart = unicodedata.normalize("NFD", word).replace("и\u0306", "й").replace("И\u0306", "Й")
    return _patterns()[2].sub("", apart)


def _expand_run(run: bytes) -> str:
    """The terms of one run of letters, digits and underscores."""
    text = run.decode()
    if run.isalpha() and run[1:].islower() and len(run) <= _LONGEST_WORD:  # a plain word, as half of all are
        return _stem(text.lower())
    if run.isascii():
        return _expand_word(text)
    terms = []
    for word in _words(text):
        if is_unspaced(word):
            terms += [*parts_of(word), word[-1]] if len(word) > 1 else [word]  # every character starts a term
        else:
            terms.append(_expand_word(word))
    return " ".join(terms)


def _expand_word(word: str) -> str:
    """Return the stem of each part of a word and, if it has several, the stem of their concatenation."""
    parts = parts_of(word) if len(word) <= _LONGEST_WORD else []
    whole = _stem("".join(parts))
    return " ".join([*map(_stems.__getitem__, parts), whole]) if len(parts) > 1 else whole


@cache
def _porter() -> Callable[..., Any]:
    return apsw.Connection(":memory:").fts5_tokenizer("porter", ["ascii"])


def _stem(part: str) -> str:
    if part in _IRREGULAR:
        return _IRREGULAR[part]
    if not part.isascii():
        return _snowball_stem(part)
    if len(part) < 4 or not part.endswith(_ENDINGS):
        return part
    with _stemming:
        found = _porter()(part.encode(), _DOCUMENT, None, include_offsets=False, include_colocated=False)
    return str(found[0])


def _snowball_stem(part: str) -> str:
    language = _SNOWBALL.get(unicodedata.name(part[0], "").partition(" ")[0])
    if language is None or len(part) < 4:
        return part
    with _stemming:
        return str(_snowball(language).stemWord(part)) or part


@cache
def _snowball(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(language)


_expansions = _Memo(_expand_run)
_stems = _Memo(_stem)
