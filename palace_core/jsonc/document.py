"""Typed fields from a curated file, with errors that name the line."""

import re
from pathlib import Path
from typing import Any

from palace_core import jsonc
from palace_core.errors import ConfigError
from palace_core.files import normalise

# In "src\tests", a Windows user did not mean the tab that JSON reads.
_AS_MEANT = str.maketrans({"\t": "/t", "\n": "/n", "\r": "/r", "\b": "/b", "\f": "/f", "\0": ""})


def plain_path(written: str) -> str:
    """Normalise a path or glob as written in a curated file. The root becomes `.`."""
    return normalise(written.strip().translate(_AS_MEANT)) or "."


class CuratedDocument:
    """A parsed file. Fields are named by dotted keys; one that is missing or null gives the default."""

    def __init__(self, text: str, label: str) -> None:
        self.label = label
        self._text = text
        self._data = jsonc.parse(text, label)

    @classmethod
    def read(cls, path: Path, label: str) -> "CuratedDocument":
        return cls(jsonc.read_text(path, label), label)

    def get(self, key: str) -> Any:
        value: Any = self._data
        parts = key.split(".")
        for depth, part in enumerate(parts):
            if value is None:
                break
            if not isinstance(value, dict):
                raise self.wrong(".".join(parts[:depth]), "must be an object")
            value = value.get(part)
        return value

    def text(self, key: str) -> str:
        value = self.get(key)
        if value is not None and not isinstance(value, str):
            raise self.wrong(key, "must be a string")
        return (value or "").strip()

    def flag(self, key: str) -> bool | None:
        value = self.get(key)
        if value is not None and not isinstance(value, bool):
            raise self.wrong(key, "must be true or false")
        return value

    def number(self, key: str, low: int, high: int) -> int | None:
        value = self.get(key)
        if value is None:
            return None
        if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
            raise self.wrong(key, f"must be a number from {low:,} to {high:,}")
        return int(value)

    def table(self, key: str) -> dict[str, Any]:
        value = self.get(key)
        if value is not None and not isinstance(value, dict):
            raise self.wrong(key, "must be an object")
        return value or {}

    def items(self, key: str) -> list[Any]:
        """Return the list under a key, or [] if it is missing. A lone string counts as a list of one."""
        value = self.get(key)
        if value is not None and not isinstance(value, list | str):
            raise self.wrong(key, "must be a list")
        return [value] if isinstance(value, str) else value or []

    def texts(self, key: str) -> tuple[str, ...]:
        items = self.items(key)
        if not all(isinstance(item, str) for item in items):
            raise self.wrong(key, "must be a list of strings")
        return tuple(item.strip() for item in items if item.strip())

    def paths(self, key: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(plain_path, self.texts(key))))

    def line_of(self, word: str) -> int | None:
        """The first line, comment lines aside, on which a key or a string value stands."""
        pattern = re.compile(rf"""["']{re.escape(word)}/?["']|\b{re.escape(word)}\s*:""")
        lines = enumerate(self._text.split("\n"), 1)
        return next((n for n, line in lines if pattern.search(line) and line.lstrip()[:2] != "//"), None)

    def wrong(self, key: str, cause: str) -> ConfigError:
        return ConfigError(self.label, self.line_of(key.rpartition(".")[2]), f"{key} {cause}")
