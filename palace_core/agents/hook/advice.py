"""Recording a hook's event, and writing the advice for the agent. It states facts, not orders."""

import contextlib
import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

from palace_core import Breakage, Learning, Mention, Palace, describe
from palace_core.agents import state
from palace_core.agents.checkouts import checkout_at, is_used, project_at
from palace_core.agents.hook import messages
from palace_core.agents.hook.events import Event
from palace_core.agents.hook.fixes import undone_fixes
from palace_core.agents.hook.watch import Watch
from palace_core.errors import InputError, PalaceError
from palace_core.files import PALACE
from palace_core.learning import IN_DOUBT
from palace_core.present.parts import first_few
from palace_core.record import replace
from palace_core.text import one_line, plural, printable

_LONGEST = 8000  # characters; Codex takes about 10,000
_JUDGING = 1.5  # seconds, after which the remaining files' learnings wait for the next event
_WORKING = 2.1  # seconds, after which no more broken code is looked for
_MOST_FILES = 20  # that are logged, and asked about
_CONSIDERED = 30  # learnings on a file
_AT_ONCE = 6
_ON_A_PROMPT = 3
_MOST_NAMED = 8
_MOST_DOCUMENTED = 3  # files of one event, each with so many lines of docs:
_MOST_MENTIONS = 3
_SHARE_A_PROCESS = ("codex", "cursor", "vscode")  # among several conversations
_INTRODUCTION = (
    "Mind Palace keeps learnings about this repository that are checked against its code. Its tools "
    "search_mind_palace, get_symbol and get_context find code, and log_learning records a learning."
)


def advise(event: Event, watch: Watch, root: str | None, *, if_used: bool) -> str:
    home = Palace.open(root).root if root else _root(event)
    if home is None or event.kind == "probe":
        return str(home or "")
    # An agent may also work on another checkout by its path, without moving there.
    found = (event.paths and checkout_at(Palace.open(home).worktrees(), event.paths[0])) or home
    state.hear(event.agent, "hook", home)
    watch.enter(str(found), event.folder if found == home else None)
    with Palace.open(found, model="off") as palace:
        if if_used and not is_used(palace):
            watch.save()  # so that changes count from now on, once a tool has been called
            return ""
        forgot = event.source in ("clear", "compact")
        session = palace.sessions.current(
            event.agent,
            conversation=event.conversation or None,
            takeover=forgot and event.agent not in _SHARE_A_PROCESS,
        )
        if session is None:
            return ""
        if event.kind == "end":
            palace.sessions.leave(session.id)
            state.prune()
            return ""
        if forgot:
            palace.sessions.clear_told(session.id)
        state.save({"folder": str(home)}, "folder", session.id, event.subagent)
        if event.kind == "prompt":
            return printable("\n".join(_Advice(palace, session.id, event, watch).on_prompt()))[:_LONGEST]
        if watch.memory_changed():
            anchored, memory = palace.sessions.watched_files()
            watch.add(anchored)
            watch.watch_memory(memory)
        advice = _Advice(palace, session.id, event, watch)
        lines = advice.after_tool() if event.kind == "tool" else advice.briefing()
        watch.save()
        return printable("\n".join([*lines, *advice.notices()]))[:_LONGEST]


class _Advice:
    def __init__(self, palace: Palace, session: str, event: Event, watch: Watch) -> None:
        self._palace = palace
        self._session = session
        self._event = event
        self._watch = watch
        self._deadline = time.monotonic() + _WORKING
        self._changed = watch.changed() if event.kind == "tool" else []
        self._offered: set[str] = set()  # the learnings that were told now, or found to be told before
        self._files: dict[str, bool] = {}  # whether each was edited
        for given in event.paths:
            with contextlib.suppress(InputError):  # it is outside the workspace
                path = palace.relative_path(given)
                if path and path.partition("/")[0] not in (PALACE, ".git"):
                    self._files[path] = given in event.edited

    def briefing(self) -> list[str]:
        if self._event.source != "resume" and not self._is_new("briefing"):
            return []
        return [_INTRODUCTION, self._palace.briefing(self._session, short=True)]

    def on_prompt(self) -> list[str]:
        """Return advice lines for a prompt: its URLs' handlers, and a few relevant new learnings."""
        requests, learnings = messages.requests_in(self._event.prompt), self._palace.learnings
        routes = list(self._palace.handlers(requests).items())[:_ON_A_PROMPT] if requests else []
        found = [
            learning
            for _, handler in routes
            for learning in learnings.about(handler.path, symbol=handler.qualified, refresh=False)
            if any(anchor.symbol == handler.qualified for anchor in learning.anchors)
        ]
        found += learnings.bearing_on(self._event.prompt, limit=_ON_A_PROMPT)
        lines = [line for route in routes if self._is_new(line := messages.handler_line(*route))]
        if new := self._untold(found, _ON_A_PROMPT):
            lines += ["Mind Palace has learnings that may bear on this:", describe(new)]
        return lines

    def notices(self) -> list[str]:
        """Return memory's new notices as lines. A subagent gets none, so that its parent does."""
        notices = () if self._event.subagent else self._palace.notices()[:3]
        return [f"Mind Palace: {notice}" for notice in notices if self._is_new(notice)]

    def after_tool(self) -> list[str]:
        """Return the advice after a tool ran. Slow work comes first, so a time-out marks nothing as told."""
        edited = [path for path, was_edited in self._files.items() if was_edited]
        changed = list(dict.fromkeys([*edited[:_MOST_FILES], *self._changed]))
        opened = sorted(self._files, key=lambda path: path not in self._watch.anchored)[:_MOST_FILES]
        found = self._judge([*changed, *opened])
        written = self._written([*edited, *self._changed])
        breakage = self._breakage(written)
        broken = {
            path: [learning for learning in found[path] if self._broke(learning, path)]
            for path in changed
            if path in found
        }
        seen = [path for path in opened if self._may_record(path)]
        mentions = {
            path: self._palace.mentions(path, limit=_MOST_MENTIONS, refresh=False)
            for path in opened[:_MOST_DOCUMENTED]
        }
        reader, in_time = (self._session, self._event.subagent), time.monotonic() < self._deadline
        undone = undone_fixes(self._palace, reader, written, self._is_new) if in_time else []

        new_breaks = tuple(damage for damage in breakage.breaks if self._is_new(messages.break_key(damage)))
        lines = [*messages.breakage_lines(replace(breakage, breaks=new_breaks)), *undone]
        lines += [line for path in opened for line in self._editors(path)]
        lines += self._drifts(broken)
        lines += self._learnings({path: found.get(path, ()) for path in opened})
        lines += self._docs(mentions)
        self._record(seen)
        return lines

    def _written(self, named: list[str]) -> list[str]:
        """Return the files that have changed since the last event, as far as they can be found out."""
        if self._event.may_write and self._palace.revision():
            named += [change.path for change in self._palace.verify().changes]
            # Another process may have scanned them already.
            named += [
                healed.path for healed in self._palace.healed() if healed.healed_at > self._watch.last_event
            ]
        return self._watch.unchecked(named)

    def _breakage(self, paths: list[str]) -> Breakage:
        with contextlib.suppress(PalaceError):  # the rest of the advice is still worth giving
            if paths and (left := self._deadline - time.monotonic()) > 0:
                return self._palace.breakage(paths, session=self._session, within=left)
        return Breakage()

    def _judge(self, paths: Iterable[str]) -> dict[str, tuple[Learning, ...]]:
        """Return the learnings on as many of these files as there is time for."""
        found: dict[str, tuple[Learning, ...]] = {}
        deadline = time.monotonic() + _JUDGING
        for path in dict.fromkeys(paths):
            if time.monotonic() > deadline:
                break
            found[path] = self._palace.learnings.about(path, limit=_CONSIDERED, orphaned=True, refresh=False)
            self._watch.settle(path)
            if found[path]:  # anchored code may have moved here
                self._watch.add([path])
        return found

    def _broke(self, learning: Learning, path: str) -> bool:
        """Whether a change to this file drifted or orphaned a learning. Old orphans do not count."""
        anchors = [
            anchor for anchor in learning.anchors if anchor.path == path and anchor.verdict in IN_DOUBT
        ]
        if learning.verdict not in IN_DOUBT or not anchors:
            return False
        if any(anchor.verdict == "drifted" for anchor in anchors) or not os.path.lexists(
            self._palace.root / path
        ):
            return True
        removed = self._removed(path)
        return any(not anchor.symbol or anchor.symbol.rpartition(".")[2] in removed for anchor in anchors)

    def _removed(self, path: str) -> set[str]:
        """Return the names that have left a file since this session saw it, or else since it was indexed."""
        if changes := self._palace.sessions.changes(self._session, path):
            return {name.rpartition(".")[2] for name in changes[0].removed}
        with contextlib.suppress(PalaceError):
            lines = self._palace.diff(path).split("\n") if path in self._changed else []
            return {name for line in lines if line.startswith("-") for name in re.findall(r"[\w$]+", line)}
        return set()

    def _drifts(self, broken: dict[str, list[Learning]]) -> list[str]:
        lines: list[str] = []
        room = _AT_ONCE
        minor = [learning for learnings in broken.values() for learning in learnings if learning.minor]
        if quiet := self._untold(minor, len(minor)):
            lines.append(
                f"Mind Palace: the code of {plural(len(quiet), 'learning')} changed only in a minor way "
                f"({first_few((learning.id for learning in quiet), _MOST_NAMED)})."
            )
        for path, learnings in broken.items():
            if new := self._untold(learnings, room):
                room -= len(new)
                cause = (
                    f"after this edit, {path} is" if self._files.get(path) else f"{path} has changed, and is"
                )
                lines += [f"Mind Palace: {cause} no longer the code that these describe:", describe(new)]
        rest = {
            learning.id: path
            for path, learnings in broken.items()
            for learning in learnings
            if self._is_pending(learning)
        }
        if rest:
            lines.append(
                f"{plural(len(rest), 'more learning')} no longer matched {_file_list(rest.values())}. "
                "get_symbol with a path lists them."
            )
        return lines

    def _learnings(self, found: dict[str, tuple[Learning, ...]]) -> list[str]:
        lines: list[str] = []
        room = _AT_ONCE
        left = [path for path in self._files if path not in found and path in self._watch.anchored]
        for path, learnings in found.items():
            current = [learning for learning in learnings if learning.verdict != "orphaned"]
            if new := self._untold(current, room):
                room -= len(new)
                lines += [f"Mind Palace has learnings about {path}:", describe(new)]
            if any(map(self._is_pending, current)):
                left.append(path)
        if left and lines:
            lines.append(f"get_symbol with a path lists more, for {_file_list(left)}.")
        return lines

    def _docs(self, mentions: dict[str, tuple[Mention, ...]]) -> list[str]:
        lines: list[str] = []
        for path, found in mentions.items():
            if new := [mention for mention in found if self._is_new(f"{mention.path} says {mention.text}")]:
                lines.append(f"The repository's docs on {path}:")
                lines += [one_line(f"- {mention.path}:{mention.line}: {mention.text}") for mention in new]
        return lines

    def _editors(self, path: str) -> list[str]:
        return [
            f"Mind Palace: another live session has edited {path} in the last half hour: {describe(other)}."
            for other in self._palace.sessions.editors(path, besides=self._session)[:3]
            if self._is_new(f"{self._files[path]} {path} after {other.id}")
        ]

    def _may_record(self, path: str) -> bool:
        """Whether to record this file as seen. Not if a subagent only read it after it changed."""
        if self._files[path] or not self._event.subagent:
            return True
        return not self._palace.sessions.changes(self._session, path)

    def _record(self, paths: list[str]) -> None:
        # Some clients load another's hooks besides their own, and so send each event twice.
        call = f"{self._event.call} {self._files}"
        is_first = bool(paths) and (not self._event.call or self._is_new(call[:500]))
        for edited in (False, True):
            if some := [path for path in paths if self._files[path] == edited]:
                self._palace.sessions.saw(self._session, some, edited=edited, log=is_first)

    def _untold(self, learnings: Iterable[Learning], most: int) -> list[Learning]:
        """Return up to `most` learnings that this reader has not been told, and mark them as told."""
        new: list[Learning] = []
        for learning in learnings:
            if len(new) == most:
                break
            self._offered.add(learning.id)
            if self._is_new(_fact(learning)):
                new.append(learning)
        return new

    def _is_pending(self, learning: Learning) -> bool:
        """Whether a learning has not been offered in this answer yet, as when room ran out."""
        return learning.id not in self._offered

    def _is_new(self, fact: str) -> bool:
        """Whether this reader has yet to be told a fact, and mark it as told.

        A subagent is its own reader.
        """
        return bool(self._palace.sessions.untold(self._session, [f"{self._event.subagent} {fact}"]))


def _fact(learning: Learning) -> str:
    """Return the key by which a learning counts as told. It changes when the learning is edited or drifts."""
    reviewed = f"{learning.updated_at} {learning.confidence}" if learning.verdict in IN_DOUBT else ""
    return f"{learning.id} {learning.verdict} {reviewed} {learning.content[:200]}"


def _file_list(paths: Iterable[str]) -> str:
    listed = list(dict.fromkeys(paths))
    more = len(listed) - _MOST_NAMED
    return ", ".join(listed[:_MOST_NAMED]) + (f" and {plural(more, 'other file')}" if more > 0 else "")


def _root(event: Event) -> Path | None:
    """Return the workspace that the agent is in, or None for a folder that is no project."""
    here, project = project_at(event.folder or "."), project_at(os.environ.get("CLAUDE_PROJECT_DIR", ""))
    if here and project and here != project and here.is_relative_to(project):
        # A worktree inside the project is a workspace of its own, but a submodule is not.
        return checkout_at(Palace.open(project).worktrees(), str(here))
    return here or project or next(filter(None, map(project_at, event.open_folders)), None)
