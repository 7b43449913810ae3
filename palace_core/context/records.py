"""A context pack, and what is in it."""

from palace_core.index.records import IndexState
from palace_core.learning import Learning
from palace_core.reason import Reason
from palace_core.record import Record
from palace_core.review.records import ChangedFile as ChangedFile
from palace_core.workspace.records import Playbook

CHARACTERS_PER_TOKEN = 4


class Passage(Record):
    """Whole lines of a file. `part_of` has the lines of `symbol`, where that was too long to give whole.

    `reason` says why it is here, unless it simply matches the goal: `changed`, `uses make_token`.
    """

    path: str
    line_start: int
    line_end: int
    symbol: str | None
    text: str
    language: str
    part_of: tuple[int, int] | None = None
    reason: str = ""
    read_only: bool = False


class Reference(Record):
    """Code that is named but not shown. `signature` is its symbol's, or else the line that matched.

    `reason` says how it is linked to a passage, unless it simply matches the goal.
    """

    path: str
    line_start: int
    line_end: int
    symbol: str | None
    signature: str
    reason: str = ""


class ContextPack(Record):
    """What is needed to start on a goal. `markdown` has all of it, in at most `budget` tokens.

    Only `changed` may hold more than `markdown` shows. `file` is where `Palace.collect` wrote the pack.
    """

    goal: str
    budget: int
    markdown: str
    index: IndexState
    passages: tuple[Passage, ...] = ()
    signatures: tuple[Reference, ...] = ()
    tests: tuple[Reference, ...] = ()
    learnings: tuple[Learning, ...] = ()
    guardrails: tuple[str, ...] = ()
    rooms: tuple[str, ...] = ()
    playbook: Playbook | None = None
    diff: str | None = None
    changed: tuple[ChangedFile, ...] = ()
    file: str | None = None
    reasons: tuple[Reason, ...] = ()

    @property
    def tokens(self) -> int:
        """The size of `markdown`, at four characters a token."""
        return -(-len(self.markdown) // CHARACTERS_PER_TOKEN)
