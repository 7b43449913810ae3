"""The public records of a learning, and the constants and name rules that go with them.

Times are ISO 8601 in UTC, such as `2026-01-31T09:30:00Z`.
"""

import re
from typing import Literal, get_args

from palace_core.record import Record

Verdict = Literal["fresh", "drifted", "orphaned", "unanchored", "unknown"]
Kind = Literal["learning", "decision", "idea"]
Scope = Literal["palace", "room", "file"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
KINDS: tuple[Kind, ...] = get_args(Kind)
SCOPES: tuple[Scope, ...] = get_args(Scope)
DEFAULT_CONFIDENCE = 0.8
SHARED_FOLDER = ".palace/learnings"
MAX_IMPORT_BYTES = 200_000_000


class Anchor(Record):
    """Code that a learning is about: a symbol, a passage (lines but no symbol) or a whole file (neither).

    `path` and `symbol` say where that code is now or, if it is gone, where it was last confirmed.
    """

    path: str
    symbol: str | None
    verdict: Verdict
    line_start: int | None = None
    line_end: int | None = None
    moved_from: str | None = None
    """Where it was last confirmed, if it has since moved or been renamed."""
    change: str = ""
    """What happened to it, in a few words: `2 lines added, 1 removed`, `the file is gone`."""
    diff: str = ""
    """Hunks of a unified diff from the nearest confirmed version to today's code, if drifted or orphaned."""

    @property
    def label(self) -> str:
        """The anchor as it is typed: `path::Symbol`, `path:LINE` or `path`."""
        if self.symbol:
            return f"{self.path}::{self.symbol}"
        return f"{self.path}:{self.line_start}" if self.line_start else self.path


class Learning(Record):
    """Something worth remembering, with the verdict on the code that it is about."""

    id: str
    content: str
    confidence: float
    kind: Kind
    verdict: Verdict
    anchors: tuple[Anchor, ...] = ()
    scope: Scope = "palace"
    scope_path: str = ""
    """The room's name or the file's path, for those scopes."""
    author: str = ""
    origin: str = "local"
    """`local`, `shared` (a file in `.palace/learnings/`), `personal`, or the name of a linked workspace."""
    project: str = ""
    """The project that a personal learning was promoted from."""
    session: str | None = None
    created_at: str = ""
    updated_at: str = ""
    retired: bool = False
    unreviewed: bool = False
    """A proposal of the original tool that nobody has confirmed yet."""
    repeated: bool = False
    """Only from `learn`: this had been said before, and is the earlier learning."""


def is_id(text: str) -> bool:
    """Whether `text` can be an id. Ids become file names, so dots and slashes are refused."""
    return re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", text) is not None


def plain_path(given: str) -> str | None:
    """`given` as a path from the root, or None if it could lead anywhere else."""
    parts = [part for part in given.replace("\\", "/").split("/") if part not in ("", ".")]
    if not parts or ".." in parts or "\0" in given or given[0] in "/\\" or given[1:3] in (":/", ":\\"):
        return None
    return "/".join(parts)
