"""`Location`: a file, a symbol or a range of lines, and the one place that reads and writes them as text."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import InputError
from palace_core.paths import relative_path
from palace_core.text import shorten, storable

FORMS = "Give path, path:LINE, path:FIRST-LAST, path::Name or a name."
URL_HOST = r"(?i)(?:[a-z][a-z+]*:)?//(?:[^/@]*@)?([^/:?#]*)[^/?#]*|(localhost|[\d.]{7,15}):\d+(?=/)"

_REQUEST = r"(?i)(?:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY|TRPC)\s+)?(\S+)(?:\s+HTTP/[\d.]+)?"
_CURL_BODY = ("-d", "--data", "-F", "--form", "--json")  # options that make the request a POST
_LONGEST = 4096
# Also as compilers and code hosts write them: `path:12:5` and `path#L12-L20`.
_WITH_LINES = r"(.+?)(?::|#L)([0-9]{1,9})(?:-L?([0-9]{1,9})|:[0-9]+)?"


class Location(NamedTuple):
    """`path`, `path::Name`, `path:LINE` or `path:FIRST-LAST`.

    Text alone cannot tell a path from a name: `Door::Bolted` has the form of `path::Name`. So where `path`
    turns out to be no file, callers look the whole text up as a name.
    """

    path: str
    symbol: str | None = None
    lines: tuple[int, int] | None = None

    @classmethod
    def parse(cls, text: str, is_file: Callable[[str], bool] | None = None) -> "Location":
        """Read a location. A text that `is_file` accepts whole is a path, even if it holds colons."""
        given, text = text, text.strip()
        if not text or len(text) > _LONGEST or storable(text) != text:
            raise InputError(f"{shorten(storable(given), 40)!r} is not a location. {FORMS}")
        if is_file and is_file(text):
            return cls(text)
        path, colons, symbol = text.partition("::")
        if colons:
            if not path or not symbol.strip():
                raise InputError(f"{text!r} is not a location. {FORMS}")
            return cls(path, symbol.strip())
        if numbered := re.fullmatch(_WITH_LINES, text):
            return cls(numbered[1], lines=(int(numbered[2]), int(numbered[3] or numbered[2])))
        return cls(text)

    @classmethod
    def at(
        cls, path: str, first: int | None = None, last: int | None = None, *, symbol: str | None = None
    ) -> "Location":
        """Return the location of some lines and the symbol around them; without `first`, of the file."""
        return cls(path, symbol, (first, last or first) if first else None)

    @property
    def line(self) -> int | None:
        """The first line, if there are any."""
        return self.lines[0] if self.lines else None

    def __str__(self) -> str:
        if self.symbol:
            return f"{self.path}::{self.symbol}"
        if self.lines:
            first, last = self.lines
            return f"{self.path}:{first}" if first == last else f"{self.path}:{first}-{last}"
        return self.path


def as_request(text: str) -> tuple[str, str] | None:
    """Return the method, which may be empty, and the URL, if a text is a request or a `curl` command."""
    text = text.strip()
    match = re.fullmatch(_REQUEST, _sent_by_curl(text) if text.startswith("curl ") else text)
    # After a method, a pattern may start with an optional part. Without one, `[/b]` is more likely markup.
    starts = ("/", "[/") if match and match[1] else ("/",)
    if match and (match[2].startswith(starts) or re.match(URL_HOST, match[2])):
        return (match[1] or "").upper().replace("ANY", ""), match[2]
    return None


def _sent_by_curl(command: str) -> str:
    """Return the method and the URL of a `curl` command, as in `GET http://localhost/pets`, or else ""."""
    import shlex

    try:
        words = shlex.split(command) if len(command) <= _LONGEST else []
    except ValueError:
        return ""
    named = re.search(r" (?:-[a-zA-Z]*X ?|--request )([A-Z]+)\b", " ".join(words))
    implied = "POST" if any(word.startswith(_CURL_BODY) for word in words) else "GET"
    return next((f"{named[1] if named else implied} {url}" for url in words if re.match(URL_HOST, url)), "")


def is_request(root: Path, text: str) -> bool:
    """Whether a text is an HTTP request such as `GET /pets`, and not an absolute path under `root`."""
    if as_request(text) is None:
        return False
    if re.match(r"\s*/(?!/)", text):
        with suppress(InputError):
            relative_path(root, text.strip())
            return False
    return True


def split_label(label: str) -> tuple[str, str]:
    """Return the path and the name in a `path::Name` that we wrote. A path alone has an empty name."""
    path, _, symbol = label.partition("::")
    return path, symbol


def symbol_name(label: str) -> str:
    """Return the qualified name in a `path::Name`, or the path if there is none."""
    return split_label(label)[1] or label


def bare_name(label: str) -> str:
    """Return the last part of the name in a `path::Class.name`, or the path if there is no name."""
    return split_label(label)[1].rpartition(".")[2] or label
