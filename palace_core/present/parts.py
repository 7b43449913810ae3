"""The plain data that every report is made of."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from palace_core.location import Location
from palace_core.text import one_line, shorten, shorten_start

Tone = Literal["plain", "muted", "good", "warn", "bad"]
Role = Literal["words", "status", "place", "name", "id", "quote"]

_LONGEST_NAME = 70
_LONGEST_CODE_SPAN = 400


class Span(NamedTuple):
    """A piece of a row. `role` says what it is, and `tone` how much attention it needs.

    `words` and `status` are the product's own. The other roles hold text from the repository or from a user,
    which a front end must keep from being read as markup.
    """

    text: str
    role: Role = "words"
    tone: Tone = "plain"


class Row(NamedTuple):
    """One line of a report, which leads to `location` and was made from the record `item`.

    `details` and `diff` belong beneath it. A front end that is short of room may leave them out.
    """

    spans: tuple[Span, ...]
    location: Location | None = None
    item: object = None
    details: tuple["Row", ...] = ()  # quoted whole, it would be compiled as every command starts
    diff: str = ""

    def text(self, role: Role | None = None) -> str:
        """Return the text of all spans, or of those with this role."""
        return " ".join(span.text for span in self.spans if role in (None, span.role))


class Section(NamedTuple):
    """A titled list, with the most important rows first. Front ends pick a section by its `key`.

    `tally` says in words how many there are. A `folded` section shows only that, until the reader asks for
    its rows. A section with no rows is left out, unless it has an `empty` sentence to show in their place.
    """

    key: str
    title: str
    rows: Sequence[Row]
    tally: str = ""
    tone: Tone = "plain"
    folded: bool = False
    empty: str = ""


class Report(NamedTuple):
    """`notes` say what the answer lacks. `heading` comes before the sections, and `outcome` after them."""

    sections: tuple[Section, ...]
    notes: tuple[str, ...] = ()
    heading: Row | None = None
    outcome: Row | None = None

    def section(self, key: str) -> Section | None:
        return next((section for section in self.sections if section.key == key), None)


def spans(*pieces: Span | None) -> tuple[Span, ...]:
    """Return the pieces that have any text."""
    return tuple(piece for piece in pieces if piece and piece.text)


def sections(*candidates: Section) -> tuple[Section, ...]:
    """Return the sections that have rows, or a text to show when they are empty."""
    return tuple(section for section in candidates if section.rows or section.empty)


def words(text: str, tone: Tone = "muted") -> Span:
    return Span(text, "words", tone)


def place(path: str, line: int | None = None) -> Span:
    return Span(str(Location.at(path, line)), "place")


def name(symbol: str | None) -> Span:
    """Return the span for a symbol's name. A long name is cut at its start, since the end is more telling."""
    return Span(shorten_start(symbol or "", _LONGEST_NAME), "name")


def quote(text: str, tone: Tone = "muted") -> Span:
    return Span(text, "quote", tone)


def first_few(items: Iterable[str], most: int) -> str:
    """Join the first `most` items with commas and count the rest, as in `a, b, c and 4 more`."""
    listed = list(items)
    shown = ", ".join(listed[:most])
    return f"{shown} and {len(listed) - most:,} more" if len(listed) > most else shown


def code_span(text: str) -> str:
    """Return `text` as Markdown code, between fences that are longer than any run of backticks in it."""
    text = one_line(shorten(text, _LONGEST_CODE_SPAN))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    gap = " " if "`" in text else ""
    return f"{fence}{gap}{text}{gap}{fence}" if text else ""
