"""Where a browser's tab was and what was being written in it, so that reloading the page returns there.

The server names a file for each tab in $PALACE_BOOKMARK, and deletes it when it ends.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from palace_core.files import write_atomic

VARIABLE = "PALACE_BOOKMARK"


class Bookmark(NamedTuple):
    view: int = 0
    query: str = ""
    room: str | None = None
    mode: str = "words"
    range: str = ""
    draft: Sequence[str] = ()  # as in `DraftChanged`
    background: str = "#000000"


def bookmark_file() -> Path | None:
    return Path(name) if (name := os.environ.get(VARIABLE)) else None


def read_bookmark(file: Path) -> Bookmark:
    return Bookmark(*json.loads(file.read_bytes())) if file.exists() else Bookmark()


def write_bookmark(file: Path, bookmark: Bookmark) -> None:
    write_atomic(file, json.dumps(bookmark).encode())
