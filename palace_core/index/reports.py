"""What scanning and verifying report."""

from palace_core.record import Record


class ScanProgress(Record):
    """`waiting` means that another process is doing the scan. A `notice` is a line to show once, in full."""

    done: int
    total: int
    waiting: bool = False
    task: str = "Indexing"
    notice: str = ""


class ScanReport(Record):
    """`hash` depends only on the indexed paths and their contents.

    `unparsed` are the files on which parsing or linking crashed or ran out of time.
    `guessed_encodings` are the files that are not valid Unicode, each with the encoding in which it was read.
    """

    files: int
    added: int
    modified: int
    deleted: int
    skipped: int
    hash: str
    unparsed: tuple[str, ...] = ()
    guessed_encodings: tuple[tuple[str, str], ...] = ()


class Change(Record):
    """A file that is `added`, `modified` or `deleted` on disk, with its hashes in the index and now."""

    path: str
    status: str
    stored: str | None
    current: str | None


class HealedChange(Record):
    """A change that a scan took in, whichever process ran it. `healed_at` is in seconds since 1970."""

    id: int
    path: str
    status: str
    stored: str | None
    current: str | None
    healed_at: float
    diff: str


class Verification(Record):
    """The index is `fresh` if its last scan was `complete` and nothing has changed since."""

    fresh: bool
    changes: tuple[Change, ...]
    complete: bool
    checked: int
