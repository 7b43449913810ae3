"""What the hook records, and what it has to say. It states facts, and gives no orders."""

import contextlib
import os
from pathlib import Path

from palace_core import Learning, Palace, describe
from palace_core.agents.hook.events import Event
from palace_core.errors import InputError, WorkspaceError
from palace_core.files import PALACE, relative_path
from palace_core.text import printable

_LONGEST = 8000  # characters; Codex takes about 10,000
_CONSIDERED = 30  # learnings on a file
_AT_ONCE = 6
_INTRODUCTION = (
    "Mind Palace keeps learnings about this repository that are checked against its code. Its tools "
    "search_mind_palace, get_symbol and get_context find code, and log_learning records a learning."
)


def answer(event: Event, root: str | None) -> str:
    found = root or _root(event)
    if found is None:
        return ""
    with Palace.open(found) as palace:
        forgot = event.source in ("clear", "compact")
        session = palace.sessions.current(
            event.agent, conversation=event.conversation or None, takeover=forgot
        )
        if session is None:
            return ""
        if event.kind == "end":
            palace.sessions.leave(session.id)
            return ""
        if forgot:
            palace.sessions.clear_told(session.id)
        response = _Answer(palace, session.id, event)
        lines = response.start() if event.kind == "start" else response.after_tool()
        return printable("\n".join([*lines, *response.notices()]))[:_LONGEST]


class _Answer:
    def __init__(self, palace: Palace, session: str, event: Event) -> None:
        self._palace = palace
        self._session = session
        self._event = event
        self._edited = event.kind == "edit"

    def start(self) -> list[str]:
        if self._event.source != "resume" and not self._is_new("briefing"):
            return []
        return [_INTRODUCTION, self._palace.briefing(self._session, short=True)]

    def after_tool(self) -> list[str]:
        paths = []
        for given in self._event.paths:
            with contextlib.suppress(InputError):  # it is outside the workspace
                paths.append(relative_path(self._palace.root, given))
        paths = [path for path in paths if path and not path.startswith(f"{PALACE}/")]
        lines: list[str] = []
        for path in paths:
            if sum(map(len, lines)) < _LONGEST // 2:  # what is not said now is still untold next time
                lines += [*self._editors(path), *self._learnings(path)]
        # Some clients load another's hooks besides their own, and so send each event twice.
        new = not self._event.call or self._is_new(f"{self._event.call} {self._event.kind} {paths}")
        self._palace.sessions.saw(self._session, paths, edited=self._edited, log=new)
        return lines

    def notices(self) -> list[str]:
        """A restore or an import is reported only to the process that made it, which may be this one."""
        return [f"Mind Palace: {notice}" for notice in self._palace.notices()[:3] if self._is_new(notice)]

    def _editors(self, path: str) -> list[str]:
        return [
            f"Mind Palace: another live session has edited {path} in the last half hour: {describe(other)}."
            for other in self._palace.sessions.editors(path, besides=self._session)[:3]
            if self._is_new(f"{self._event.kind} {path} after {other.id}")
        ]

    def _learnings(self, path: str) -> list[str]:
        new: list[Learning] = []
        found = self._palace.learnings.about(path, limit=_CONSIDERED, orphaned=self._edited, refresh=False)
        for learning in sorted(found, key=lambda one: not self._is_broken(one)):
            if len(new) == _AT_ONCE:
                break
            wanted = learning.verdict != "orphaned" or self._removed_just_now(learning, path)
            # One that was told while it was fresh is told again when it drifts, or is rewritten.
            if wanted and self._is_new(f"{learning.id} {learning.verdict} {learning.content[:200]}"):
                new.append(learning)
        broken = [learning for learning in new if self._is_broken(learning)]
        others = [learning for learning in new if learning not in broken]
        lines = []
        if broken:
            lines += [
                f"Mind Palace: after this edit, {path} is no longer the code that these describe:",
                describe(broken),
            ]
        if others:
            lines += [f"Mind Palace has learnings about {path}:", describe(others)]
        if len(new) == _AT_ONCE < len(found):
            lines.append(f"get_symbol {path} lists more.")
        return lines

    def _is_broken(self, learning: Learning) -> bool:
        return self._edited and learning.verdict in ("drifted", "orphaned")

    def _removed_just_now(self, learning: Learning, path: str) -> bool:
        """Whether this edit orphaned it. One that was orphaned long ago is no news."""
        names = [anchor.symbol for anchor in learning.anchors if anchor.symbol]
        removed = [
            name for change in self._palace.sessions.changes(self._session, path) for name in change.removed
        ]
        return not os.path.lexists(self._palace.root / path) or any(
            name in removed or name.rpartition(".")[2] in self._event.edit for name in names
        )

    def _is_new(self, fact: str) -> bool:
        """True once for each reader. A subagent shares the session, but has not seen what that was told."""
        return bool(self._palace.sessions.untold(self._session, [f"{self._event.subagent} {fact}"]))


def _root(event: Event) -> Path | None:
    """The workspace that the agent is in. A folder that is no project gets nothing written into it."""
    here, project = _workspace(event.folder or "."), _workspace(os.environ.get("CLAUDE_PROJECT_DIR", ""))
    if here and project and here != project and here.is_relative_to(project):
        # A worktree inside the project is a workspace of its own, but a submodule is not.
        return here if len(Palace.open(here).worktrees()) > 1 else project
    return here or project


def _workspace(folder: str) -> Path | None:
    try:
        root = Palace.discover(folder).root if folder else None
    except WorkspaceError:
        return None
    return root if root and any(os.path.lexists(root / mark) for mark in (PALACE, ".git")) else None
