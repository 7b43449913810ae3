"""The public records of why code is as it is, and of who wrote it."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal, Self

from palace_core.learning import Commit, Learning, Revision
from palace_core.location import Location
from palace_core.record import Record

ReasonKind = Literal["commit", "decision", "instruction", "comment"]


class Reason(Record):
    """Something that the team wrote, which explains today's code. It is read in place, and is no learning.

    `path` and `line` are in today's files: a commit's first surviving line, a comment, or a passage of a
    document. `author` and `date` are empty where git cannot tell.
    """

    kind: ReasonKind
    text: str
    path: str
    line: int
    commit: str | None = None
    """The id of the commit whose message this is."""
    author: str = ""
    date: str = ""
    link: str | None = None
    """The pull request or issue that it names: an address or, if the remote does not give one, `#12`."""
    mark: str = ""
    """`fix` or `revert` for such a commit, `warning` for a comment that warns, or empty."""
    anchors: tuple[str, ...] = ()
    """The locations of the code that it explains."""

    @property
    def source(self) -> str:
        """Where the reason was written: a short commit id or `path:LINE`, as `Palace.learn_reason` takes."""
        return self.commit[:8] if self.commit else str(Location.at(self.path, self.line))

    @property
    def cited(self) -> str:
        """The reason's text followed by its source and author, as stored in a learning made from it."""
        origin = f"commit {self.source}" if self.commit else f"a comment in {self.path}"
        credit = (origin if self.kind in ("commit", "comment") else self.path, self.author, self.link)
        return f"{self.text}\n\n(From {', '.join(filter(None, credit))})"


class Reasons(Record):
    """The reasons for some code or some words, best first. `notes` say which history could not be read."""

    reasons: tuple[Reason, ...] = ()
    notes: tuple[str, ...] = ()
    pending: bool = False
    """The history is still being read in the background, so asking again will give more."""


class UndoneFix(Record):
    """A change takes away `text`, a line that an explained fix put there.

    `path` and `line` are where that line used to be, in the changed file. The reason's are in the old one.
    """

    path: str
    line: int
    text: str
    reason: Reason


class Blame(Record):
    """The commit that wrote each line of a file, from the first. None if it is uncommitted or not known."""

    path: str
    commits: tuple[Commit | None, ...]
    notes: tuple[str, ...] = ()


class History(tuple[Revision, ...]):
    """Revisions, newest first. `notes` say which history could not be read."""

    notes: tuple[str, ...] = ()

    def __new__(cls, revisions: Iterable[Revision] = (), notes: Iterable[str] = ()) -> Self:
        history = super().__new__(cls, revisions)
        history.notes = tuple(notes)
        return history

    @property
    def revisions(self) -> tuple[Revision, ...]:
        return tuple(self)


class Recollection(tuple[Learning, ...]):
    """Learnings, best first. `reasons` and `notes` are looked for when first read, which may run git."""

    _find_reasons: Callable[[], Reasons]

    def __new__(
        cls, learnings: Iterable[Learning] = (), find_reasons: Callable[[], Reasons] = Reasons
    ) -> Self:
        recollection = super().__new__(cls, learnings)
        recollection._find_reasons = find_reasons
        return recollection

    def __reduce__(self) -> tuple[type, tuple[tuple[Learning, ...]]]:
        """Copy or pickle as a plain tuple of the learnings, since the open palace cannot be pickled."""
        return tuple, (self.learnings,)

    @property
    def learnings(self) -> tuple[Learning, ...]:
        return tuple(self)

    @property
    def reasons(self) -> tuple[Reason, ...]:
        return self._found.reasons

    @property
    def notes(self) -> tuple[str, ...]:
        return self._found.notes

    @cached_property
    def _found(self) -> Reasons:
        return self._find_reasons()
