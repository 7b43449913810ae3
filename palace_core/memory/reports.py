"""The records for counts, checks and imports of learnings, and for links to other workspaces."""

from collections.abc import Mapping

from palace_core.learning import Learning, Verdict
from palace_core.record import Record


class LearningCounts(Record):
    """This workspace's learnings. Retired ones are counted only in `retired`."""

    total: int
    shared: int
    retired: int
    by_verdict: Mapping[Verdict, int]
    """Every verdict is a key."""
    by_room: Mapping[str, Mapping[Verdict, int]]
    """Only rooms that have learnings are keys. One that spans rooms counts in each."""


class LearningCheck(Record):
    """Whether the shared learnings still match the code."""

    fresh: bool
    """No learning is drifted or orphaned, and no file is broken."""
    checked: int
    learnings: tuple[Learning, ...]
    """The drifted and the orphaned, with the minor drifts last."""
    unknown: tuple[Learning, ...]
    """Those whose code could not be read. They do not fail the check."""
    broken: tuple[str, ...]
    """`path:line: cause` for each file that is not a valid learning, and a line for any not checked out."""
    already_drifted: tuple[str, ...] = ()
    """With a range: the ids of those of `learnings` that had drifted before it."""


class LearningImport(Record):
    """What an import did."""

    added: int
    known: int
    """Left as they were, because the id or the text was already here."""


class Link(Record):
    """Another project that can be searched from this one."""

    name: str
    path: str
    """Its folder; for a neighbour, what `palace.jsonc` says, which may be a URL."""
    linked: bool = True
    """False for a neighbour: `palace.jsonc` names it, and it is never followed."""
    problem: str = ""
    """Why it cannot be read, if it cannot."""
    command: str = ""
    """The command that would link a local neighbour."""
