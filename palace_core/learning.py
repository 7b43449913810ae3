"""The public records of a learning, and the constants and name rules that go with them.

Times are ISO 8601 in UTC, such as `2026-01-31T09:30:00Z`.
"""

import re
from typing import Literal, get_args

from palace_core.location import Location
from palace_core.record import Record

Verdict = Literal["fresh", "drifted", "orphaned", "unanchored", "unknown"]
Kind = Literal["learning", "decision", "idea"]
Scope = Literal["palace", "room", "file"]
Extent = Literal["symbol", "block", "range", "file", "folder"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
IN_DOUBT: tuple[Verdict, ...] = ("drifted", "orphaned")
KINDS: tuple[Kind, ...] = get_args(Kind)
SCOPES: tuple[Scope, ...] = get_args(Scope)
DEFAULT_CONFIDENCE = 0.8
SHARED_FOLDER = ".palace/learnings"
MAX_IMPORT_BYTES = 200_000_000


class Commit(Record):
    """A commit of the repository. `date` is when it was authored."""

    id: str
    subject: str
    author: str
    date: str


class Revision(Record):
    """What one commit did to a file, or to a part of one."""

    commit: Commit
    path: str
    """Where the code was after that commit."""
    diff: str
    """Hunks of a unified diff. Empty if the code only moved."""
    change: str = "modified"
    """`added`, `modified`, `deleted`, `renamed` or `moved`. The last two may come with an edit."""
    symbol: str | None = None
    """A symbol's name after that commit."""
    moved_from: str | None = None
    """Its location before that commit, if it moved or was renamed."""


class Anchor(Record):
    """Code that a learning is about: a symbol, a block or a range of lines, a file or a folder.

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
    """Hunks of a unified diff from the nearest confirmed version to today's code, if drifted or orphaned.

    The hunks of a constant that the code reads come last, with its `path::name` after their second `@@`.
    """
    extent: Extent = "symbol"
    added: int = 0
    removed: int = 0
    """With `added`, the size of `diff` in lines."""
    minor_kinds: tuple[str, ...] = ()
    """All that a minor drift changed: `type annotations`, `local names`, `message text` or `visibility`."""
    commits: tuple[Commit, ...] = ()
    """Those that changed it since it was confirmed, newest first.

    This and the next two take git or a search, so only `learnings.get` and `learnings.verify` fill them in.
    """
    uncommitted: bool = False
    """Whether the change, or a part of it, is not committed yet."""
    successors: tuple[str, ...] = ()
    """For an orphan, the locations that most likely took its place."""

    @property
    def label(self) -> str:
        """The anchor as it is typed: `path::Symbol`, `path:LINE`, `path:FIRST-LAST`, `path` or `folder/`."""
        if self.symbol:
            return f"{self.path}::{self.symbol}"
        if self.extent == "folder":
            return f"{self.path}/"
        return str(Location.at(self.path, self.line_start, self.line_end if self.extent == "range" else None))

    @property
    def coverage(self) -> str:
        """Describe in words the file, folder, symbol or lines that the anchor covers."""
        if not self.line_start:
            return f"the {self.extent} {self.label}" if self.extent in ("file", "folder") else self.label
        first, last = self.line_start, self.line_end or self.line_start
        lines = f"line {first}" if first == last else f"lines {first}-{last}"
        if self.symbol:
            return f"{self.label}, {lines}"
        return f"{self.path}, the block at {lines}" if self.extent == "block" else f"{self.path}, {lines}"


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
    minor: bool = False
    """It drifted, but only in ways that leave the behaviour of its code alone."""

    @property
    def minor_kinds(self) -> tuple[str, ...]:
        """The kinds of change in the learning's code if its drift is minor; otherwise empty."""
        kinds = (kind for anchor in self.anchors for kind in anchor.minor_kinds)
        return tuple(dict.fromkeys(kinds)) if self.minor else ()


def is_id(text: str) -> bool:
    """Whether `text` can be an id. Ids become file names, so dots and slashes are refused."""
    return re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", text) is not None


def plain_path(given: str) -> str | None:
    """Return `given` as a normalised relative path, or None if it is empty, absolute or has `..`."""
    parts = [part for part in given.replace("\\", "/").split("/") if part not in ("", ".")]
    if not parts or ".." in parts or "\0" in given or given[0] in "/\\" or given[1:3] in (":/", ":\\"):
        return None
    return "/".join(parts)
