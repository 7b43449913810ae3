"""The subjects that a view can be asked to show, through a `Visit` message."""

import re
from typing import Literal, NamedTuple

from palace_core.location import Location
from palace_core.text import one_line

Aspect = Literal["code", "calls", "uses", "history"]

_FILTER = re.compile(r'(?<!\S)(?:(path|lang|room):(?:"([^"]+)"|([^\s:"]\S*))|-tests?(?!\S)) ?')


class Reading(NamedTuple):
    """Some code, and the `aspect` of it to list."""

    location: Location
    aspect: Aspect = "code"


class TraceRequest(NamedTuple):
    """`start` and `to` are anything that `palace trace` takes."""

    start: str
    to: str | None = None


class RoomPlace(NamedTuple):
    room: str
    location: Location | None = None


class ChangeRange(NamedTuple):
    """An empty `range` is this branch, with uncommitted work."""

    range: str = ""


class SearchTerms(NamedTuple):
    words: str
    room: str | None = None
    path: str | None = None
    lang: str | None = None
    tests: bool = True


class SearchRequest(NamedTuple):
    query: str = ""
    room: str | None = None
    mode: str = "words"  # or `exact`, or `regex`
    extra: int = 0  # hits beyond the first screenful

    @property
    def text(self) -> str:
        """The query with its pasted line breaks restored, which the box shows as symbols."""
        return self.query.replace(one_line("\n"), "\n")

    @property
    def terms(self) -> SearchTerms:
        """The query split into its words and filters such as `path:`. A multi-line text has no filters."""
        text = self.text
        filters = [] if "\n" in text else list(_FILTER.finditer(text))
        words = _FILTER.sub("", text).strip() if filters else text
        if not words and self.mode != "words":  # so that `path:name` itself can be looked for
            return SearchTerms(text, self.room)
        values = {found[1]: found[2] or found[3] for found in filters}
        room = values.get("room", self.room)
        return SearchTerms(words, room, values.get("path"), values.get("lang"), tests=None not in values)


def subject_of(location: Location) -> str:
    """Return a location as `path::Symbol`, or as its path if it has no symbol."""
    return str(Location(location.path, location.symbol))
