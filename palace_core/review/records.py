"""What a review reports."""

from palace_core.graph.records import Caller, TestToRun, UnlinkedLine, Use
from palace_core.learning import Learning
from palace_core.mention import Mention
from palace_core.reason import UndoneFix
from palace_core.record import Record
from palace_core.review.docs.records import DocReference


class ChangedFile(Record):
    """`status` is added, modified, deleted or renamed. In a pack, a rename is a deletion and an addition."""

    path: str
    status: str
    symbols: tuple[str, ...] = ()
    moved_from: str | None = None


class ChangedSymbol(Record):
    """What a range did to a symbol or, if `name` is empty, to a file's lines outside any symbol.

    `change` is `removed`, `renamed`, `moved`, `signature`, `modified`, `added`, or `cosmetic` for formatting
    and comments alone. `line` is the first line that changed; for a removal, in the old version.
    """

    path: str
    name: str
    kind: str
    change: str
    line: int
    signature: str = ""
    old_signature: str = ""
    moved_from: str | None = None
    """`path::Name` before it was moved or renamed."""
    added: int = 0
    removed: int = 0
    diff: str = ""
    """Hunks of a unified diff. A long one is cut."""
    callers: int = 0
    """How many of the review's `callers` are its own."""
    unlinked: tuple[UnlinkedLine, ...] = ()
    """The first of the `unlinked_total` lines that spell its name and are tied to nothing."""
    unlinked_total: int = 0
    contract: str = ""
    """`route`, `rpc`, `schema` or `signature`, if code in other files or other programs relies on it."""
    generated: bool = False


class Break(Record):
    """Something that an edit took away, and the lines that still need it.

    `change` is `removed`, `signature` or `route`. `name` is empty for a whole file, and is a route's method
    and pattern. `signature` is what there is now, if anything.
    """

    path: str
    name: str
    change: str
    uses: tuple[Use, ...]
    signature: str = ""


class Breakage(Record):
    """`tests` are files to run. Unless it is `complete`, more lines may be broken than are listed."""

    breaks: tuple[Break, ...] = ()
    tests: tuple[str, ...] = ()
    complete: bool = True


class NamedRange(Record):
    """A `branch` or a `commit`, with the `range` that reviews it, and the facts of its latest commit."""

    kind: str
    name: str
    range: str
    subject: str
    author: str
    date: str


class Review(Record):
    """What a range touches. `symbols`, `changed` and `callers` have the most consequential first.

    It is `fresh` unless the range broke a learning or a reference in the docs. `head` is None for the
    working tree. `notes` say what the answer lacks.
    """

    range: str
    base: str
    head: str | None
    fresh: bool = True
    changed: tuple[ChangedFile, ...] = ()
    symbols: tuple[ChangedSymbol, ...] = ()
    callers: tuple[Caller, ...] = ()
    """Those that the range did not touch, and any that still use a name which it took away."""
    tests: tuple[TestToRun, ...] = ()
    learnings: tuple[Learning, ...] = ()
    """Those that this range put in doubt."""
    already_drifted: tuple[Learning, ...] = ()
    """Those on its files that were in doubt before it."""
    docs: tuple[DocReference, ...] = ()
    """The references that this range broke."""
    mentions: tuple[Mention, ...] = ()
    """Untouched lines of the docs that name what changed, and so may need a second look."""
    notes: tuple[str, ...] = ()
    undone_fixes: tuple[UndoneFix, ...] = ()
    """The explained fixes whose lines it takes away. They are warnings, and leave it `fresh`."""
