"""Finding the translation keys of a text from the screen. It asks the full-text index, and not the graph."""

import re

from palace_core.index.reader import Reader
from palace_core.index.terms import expand
from palace_core.syntax.application.catalogues import CATALOGUES, SOURCE_CATALOGUES, entries

_LONGEST = 300  # characters
_MOST_CATALOGUES = 20
_MOST_PLACEHOLDERS = 4
_PLACEHOLDER = r"[%$]?\{\{?[^{}]*\}\}?|%(?:\(\w+\)|\d\$)?[sd]|%\w+%|(?<!\w):[a-z]\w*"


def keys_of_label(reader: Reader, text: str, *, is_doubtful: bool = False) -> list[str]:
    """Return the translation keys whose label, in any language, matches a text.

    In the source language its placeholders may be filled in, if two words at one end are unchanged.
    For a text that `is_doubtful`, more must be, so that few questions in words cause a catalogue to be read.
    """
    words = expand(text).split() if len(text) <= _LONGEST and "\n" not in text else []
    if not words:
        return []

    def having(part: list[str]) -> set[int]:
        return reader.fulltext.files_with(" ".join(part))

    if is_doubtful:
        holding = having(words[:3]) | having(words[-3:]) | (having(words[:2]) & having(words[-2:]))
    else:
        holding = having(words[:2]) | having(words[-2:])
    files = [file for file in reader.files(holding) if re.search(CATALOGUES, file.path)]
    sources = [file for file in files if re.search(SOURCE_CATALOGUES, file.path)]
    whole = having(words) if files else ()
    fits: dict[str, int] = {}
    for file in [*sources, *(file for file in files if file.id in whole)][:_MOST_CATALOGUES]:
        if fits and file not in sources:
            break
        for entry in entries(file.path, reader.text(file.path) or ""):
            if fit := _fit(entry.label, text):
                fits[entry.keys[0]] = fit
    return [f"text:{key}" for key, fit in fits.items() if fit == max(fits.values())]


def _fit(label: str, text: str) -> int:
    """Rate a label's match to a text: 3 exact, 2 but for case and punctuation, 1 by placeholders, or 0."""
    if label == text:
        return 3
    wanted = _plain(text)
    for form in label.split("|"):  # the singular and the plural
        pieces = re.split(_PLACEHOLDER, _plain(form), maxsplit=_MOST_PLACEHOLDERS)
        if pieces == [wanted]:
            return 2
        is_telling = len(pieces) > 1 and 2 * sum(map(len, pieces)) >= min(len(wanted), 30)
        if (
            is_telling
            and all(piece in wanted for piece in pieces)
            and re.fullmatch(".+".join(map(re.escape, pieces)), wanted)
        ):
            return 1
    return 0


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".:!?… ")
