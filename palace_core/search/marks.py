"""Finding a query's terms in running text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from palace_core.index.terms import expand, is_unspaced, parts_of, stem
from palace_core.search.query import parse

_WORD_END = re.compile(r"\w*").match


def spans(query: str, text: str) -> list[tuple[int, int]]:
    """Return the start and end of each match of a query's words in a text, in order and merged."""
    merged: list[tuple[int, int]] = []
    for start, end, _ in sorted(_matches(query, text)):
        if merged and start <= merged[-1][1] + (text[start - 1] == "_"):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _matches(query: str, text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and matched stem for each place where a text has a word of the query."""
    wanted, openings = _wanted(query)
    lowered = text.lower() if text.isascii() else "".join(letter.lower()[0] for letter in text)
    starts = set()
    for opening in openings:
        at = lowered.find(opening)
        while at >= 0:
            if is_unspaced(opening):
                yield at, at + len(opening), opening
            else:
                starts.add(_word_start(text, at))
            at = lowered.find(opening, at + len(opening))
    if not text.isascii():  # accents hide a word from the search above
        starts.update(_word_start(text, m.start()) for m in re.finditer(r"(?<![À-ɏ])[À-ɏ]", text))
    for start in starts:
        end = match.end() if (match := _WORD_END(text, start)) else start
        for offset, length, found in _pieces(text[start : min(end, start + 200)]):
            if found in wanted:
                yield start + offset, start + offset + length, wanted[found]


def _word_start(text: str, at: int) -> int:
    floor = max(0, at - 200)
    while at > floor and (text[at - 1].isalnum() or text[at - 1] == "_") and not is_unspaced(text[at - 1]):
        at -= 1
    return at


@lru_cache(maxsize=8192)
def _pieces(word: str) -> tuple[tuple[int, int, str], ...]:
    """Offset, length and stem of each part of a word, and of the whole."""
    if not word.isascii():
        return tuple((0, len(word), term) for term in expand(word).split() if not is_unspaced(term))
    parts, lowered, at = parts_of(word), word.lower(), 0
    pieces = []
    for part in parts:
        at = lowered.find(part, at)
        pieces.append((at, len(part), stem(part)))
        at += len(part)
    return (*pieces, (0, len(word), stem("".join(parts)))) if len(parts) > 1 else tuple(pieces)


@lru_cache(maxsize=32)
def _wanted(query: str) -> tuple[dict[str, str], frozenset[str]]:
    terms = parse(query).terms
    wanted = {form: term.stem for term in terms for form in term.forms} | {t.stem: t.stem for t in terms}
    # A stem's last letter may not be the word's, and a joined word may have _ early in it.
    openings = {form[: max(2, min(4, len(form) - 1))] for form in wanted}
    return wanted, frozenset(
        openings | {f"{form[:cut]}_" for form in wanted if len(form) > 6 for cut in (1, 2, 3)}
    )
