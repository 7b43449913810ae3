"""Turning what was typed into terms. None of it reaches FTS5 as syntax."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from palace_core.errors import InputError
from palace_core.index.terms import expand, is_unspaced, key_of, parts_of, stem, stems_of, words_in
from palace_core.search.lexicon import ASKS_FOR, QUESTION_WORDS, VAGUE_WORDS, relatives

MAX_LENGTH = 100_000  # characters; GitHub allows an issue 65,536
_MOST_TERMS = 32
_LONGEST_NAME = 5  # words; up to so many may be one name, typed with spaces
# `struct ring_buffer` asks for that name, but `type inference` does not.
_HEAD = r"\s*(?:def|(?:class|enum|fn|func|function|interface|struct|trait|type)(?= +\w*[A-Z_])) +(\w+)\s*"
_VALUE = r"""(?:^|\s)(?:'[^']+'|"[^"]+"|\d+(?![\w.]))|(?:Error|Exception|error|panic|fatal): """
_LABEL = r"(?:\w+\(([^)]+)\)!?|([\w/., -]{2,25})): "


class Term(NamedTuple):
    stem: str
    word: str  # as it was typed
    forms: tuple[str, ...]  # other stems that mean the same, such as abbreviations
    vague: bool = False
    compound: bool = False  # several parts joined: of one identifier, or of neighbouring words


class Query(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    sequence: tuple[str, ...]  # every term in order, question words too
    key: str  # the whole query as one name
    names: tuple[str, ...]  # the words that look like code
    qualifier: tuple[str, ...]  # `Outer` and `inner`, if the query is `Outer.inner`
    area: frozenset[str]  # the stems of `auth`, if the query begins `auth: ` or `fix(auth): `
    asks_for: frozenset[str]  # kinds of file, from `lexicon`
    pasted: bool  # it reads like a program's message, with a value in it
    single: bool  # it has no spaces, so it is most likely a name


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The query has {len(text):,} characters; the limit is {MAX_LENGTH:,}. Shorten it.")


def completed(text: str, suggestions: tuple[tuple[str, str], ...]) -> str:
    """`text` with its last word finished, if a suggestion for that word only adds to it."""
    for word, near in suggestions:
        if text.endswith(word) and near.lower().startswith(word.lower()):
            return (text.removesuffix(word) + near)[:MAX_LENGTH]
    return text


@lru_cache(maxsize=32)
def parse(text: str) -> Query:
    check_length(text)
    if head := re.fullmatch(_HEAD, text):
        return parse(head[1])
    plain = re.sub(r"(?<=\w)['’](s|t|re|ll|ve|d)\b", "", text).replace("c++", "C++").replace("c#", "C#")
    words = [word for word in words_in(plain) if parts_of(word)]
    telling = [word for word in words if word.lower() not in QUESTION_WORDS] or words
    terms: dict[str, Term] = {}
    for word in telling:
        parts = parts_of(word)
        for part in [part for part in parts if part not in QUESTION_WORDS] or parts:
            terms.setdefault(stem(part), Term(stem(part), word, relatives(part), part in VAGUE_WORDS))
        if len(parts) > 1 and not is_unspaced(word):
            joined = stem("".join(parts))
            terms.setdefault(joined, Term(joined, word, (), compound=True))
    for left, right in pairwise(words):
        if left in telling and (left + right).isascii():
            joined = stem(key_of(left + right))
            terms.setdefault(joined, Term(joined, "", (), compound=True))
    key = key_of(text)
    if 3 <= len(words) <= _LONGEST_NAME and (whole := stem(key)).isascii():
        terms.setdefault(whole, Term(whole, "", (), compound=True))
    single = len(text.split()) == 1
    label = re.match(_LABEL, text) if ": " in text else None
    return Query(
        text=text,
        single=single,
        pasted=len(words) >= 4 and re.search(_VALUE, text) is not None,
        terms=tuple(sorted(terms.values(), key=lambda term: term.compound)[:_MOST_TERMS]),
        sequence=tuple(expand(text).split()[: 2 * _MOST_TERMS]),
        key=key,
        names=tuple(dict.fromkeys(w for n, w in enumerate(words) if _looks_like_code(w, plain, n == 0)))[:8],
        qualifier=tuple(words[-2:])
        if single and len(words) > 1 and re.search(r"\w(\.|::|#|->|\\)\w", text)
        else (),
        area=frozenset(stems_of(label[1] or label[2]) if label else ()),
        asks_for=frozenset(kind for kind, sign in ASKS_FOR.items() if re.search(sign, text.strip().lower())),
    )


def _looks_like_code(word: str, text: str, first: bool) -> bool:
    if "_" in word or (word[1:] != word[1:].lower() and not word.isupper()):
        return True
    if word.lower() in QUESTION_WORDS:
        return False
    return (word.istitle() and not first) or any(
        form in text for form in (f"{word}(", f"::{word}", f"`{word}`")
    )
