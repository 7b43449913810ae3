"""What the check of docs reports."""

from palace_core.record import Record


class DocReference(Record):
    """Something that a document names, and that is not there.

    `status` is `gone`, `moved`, or `never` for a path that was not there when it was written either. `kind`
    is `path`, `link`, `symbol`, `target` or `script`. `text` starts at `column`, in characters from 1.
    """

    path: str
    line: int
    text: str
    status: str
    now: str | None = None
    """Where it is now, as `path` or `path::Name`."""
    commit: str | None = None
    """The commit that removed or moved it; None if that is not committed yet, or not known."""
    subject: str = ""
    kind: str = "path"
    column: int = 1
    replacement: str | None = None
    """What to write in place of `text`, if the move is unambiguous."""


class DocCheck(Record):
    """The docs are `fresh` if no reference is gone or moved; `broken` counts those that are.

    `complete` is false if part of the history or the index could not be read, and `notes` then says why.
    """

    fresh: bool
    references: tuple[DocReference, ...]
    documents: int
    checked: int
    broken: int
    complete: bool = True
    notes: tuple[str, ...] = ()


class DocFix(Record):
    """The references that were rewritten, a unified diff of that, and the check afterwards."""

    fixed: tuple[DocReference, ...]
    diff: str
    check: DocCheck
