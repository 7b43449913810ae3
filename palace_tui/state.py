"""What `monitor` knows of the workspace, and the views show."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from palace_core import Change, HealedChange, Learning, Playbook, Problem, Room, ScanProgress, Session
from palace_core.learning import IN_DOUBT
from palace_core.location import split_label
from palace_core.present.learnings import is_here


@dataclass(frozen=True)
class WorkspaceState:
    name: str = ""
    auto_sync: bool = True
    checked: str = ""
    """How the index was last compared with the disk, if it has been: `scan`, `fast` or `strict`."""
    checking: bool = False
    scanning: ScanProgress | None = None
    linking: ScanProgress | None = None
    """How far the linking of references in the background has got, while it runs."""
    doing: tuple[str, ...] = ()
    """The slow work that is under way, in a few words each."""
    failure: str = ""
    """Why the last scan or check failed, if it did."""
    stale: tuple[Change, ...] = ()
    healed: tuple[HealedChange, ...] = ()
    rooms: tuple[Room, ...] = ()
    playbooks: tuple[Playbook, ...] = ()
    problems: tuple[Problem, ...] = ()
    learnings: tuple[Learning, ...] = ()
    """All of them: the retired, the personal and those of linked workspaces too."""
    room_of: Mapping[str, str] = field(default_factory=dict)
    """The room of each path that is stale, healed or anchored to."""
    version: int = 0
    """Goes up whenever the index or a file may have changed."""
    activity: object = None
    """Changes when a session does something."""
    session: Session | None = None
    """The user's own, while it is open."""

    @property
    def files(self) -> int:
        return sum(room.files for room in self.rooms)

    @property
    def in_doubt(self) -> tuple[Learning, ...]:
        """This workspace's learnings whose code has changed, then those whose code is gone."""
        own = [learning for learning in self.learnings if not learning.retired and is_here(learning)]
        own.sort(key=lambda learning: (learning.created_at, learning.content))
        return tuple(learning for verdict in IN_DOUBT for learning in own if learning.verdict == verdict)

    def current(self, learnings: Iterable[Learning]) -> tuple[Learning, ...]:
        """Return the latest versions of these learnings, without any that have been retired."""
        known = {(learning.id, learning.origin): learning for learning in self.learnings}
        found = (known.get((learning.id, learning.origin), learning) for learning in learnings)
        return tuple(learning for learning in found if not learning.retired)

    def rooms_of(self, learning: Learning) -> set[str]:
        if not is_here(learning):
            return set()
        rooms = {self.room_of[anchor.path] for anchor in learning.anchors if anchor.path in self.room_of}
        return rooms | {learning.scope_path} if learning.scope == "room" else rooms

    def learnings_in(self, path: str) -> list[Learning]:
        """The learnings in force that are anchored in a file, or were before their code moved."""
        return [
            learning
            for learning in self.learnings
            if not learning.retired
            and is_here(learning)
            and any(path in (at.path, split_label(at.moved_from or "")[0]) for at in learning.anchors)
        ]
