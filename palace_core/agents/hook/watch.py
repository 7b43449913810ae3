"""Noticing that a file with learnings has changed since an agent's last event, whatever changed it."""

import os
import time
from collections.abc import Iterable, Mapping
from typing import Any

from palace_core.agents import state

_MOST_ROOTS = 8
_MOST_CHECKED = 500  # files

Stamps = dict[str, int]  # by path; 0 for a file that is missing


class Watch:
    """The stamps of the anchored files and of memory's files, as of one agent's last event."""

    def __init__(self, agent: str, conversation: str, subagent: str) -> None:
        self._key = ("watch", conversation or agent, subagent)
        saved = state.load(*self._key)
        self.root: str = saved.get("root", "")
        self._folders: list[str] = saved.get("folders", [])  # those known to belong to that root
        self._roots: dict[str, dict[str, Any]] = saved.get("roots", {})
        self._began = time.time_ns()
        self._changed: Stamps = {}

    def is_quiet(self, folder: str) -> bool:
        """Whether the agent is still in the same workspace, and nothing that is watched has changed."""
        return folder in self._folders and not (self.memory_changed() or _differing(self.root, self.anchored))

    def enter(self, root: str, folder: str | None) -> None:
        """Switch to the workspace at `root`, and remember that events from `folder` belong to it."""
        known = self._folders if root == self.root else []
        self.root, self._folders = root, list(dict.fromkeys(filter(None, [*known, folder])))
        here = self._roots.pop(root, None) or {"since": self._began, "code": {}, "memory": {}}
        self._roots = dict([*self._roots.items(), (root, here)][-_MOST_ROOTS:])

    @property
    def anchored(self) -> Stamps:
        stamps: Stamps = self._roots[self.root]["code"]
        return stamps

    def memory_changed(self) -> bool:
        """Whether the list of anchored files may be out of date."""
        memory = self._roots[self.root]["memory"]
        return not memory or bool(_differing("", memory))

    def watch_memory(self, files: Iterable[str]) -> None:
        self._roots[self.root]["memory"] = {file: _stamp(file, self._began) for file in files}

    def add(self, paths: Iterable[str]) -> None:
        """Watch these files too. A file that was written since the last event counts as changed."""
        since = self._roots[self.root]["since"]
        for path in set(paths).difference(self.anchored):
            self.anchored[path] = _stamp(f"{self.root}/{path}", since)

    def changed(self) -> list[str]:
        """Return the changed files. Each stays changed until it is passed to `settle`."""
        self._changed = _differing(self.root, self.anchored)
        return sorted(self._changed)

    def settle(self, path: str) -> None:
        if path in self._changed:
            self.anchored[path] = self._changed[path]

    @property
    def last_event(self) -> float:
        """When the agent's previous event here began, in seconds since 1970."""
        return int(self._roots[self.root]["since"]) / 1e9

    def unchecked(self, paths: Iterable[str]) -> list[str]:
        """Return the files among `paths` that changed since the last call, and mark them as checked."""
        checked: Stamps = self._roots[self.root].setdefault("checked", {})
        stamps = _differing(self.root, {path: checked.get(path, -1) for path in paths})
        self._roots[self.root]["checked"] = dict([*checked.items(), *stamps.items()][-_MOST_CHECKED:])
        return list(stamps)

    def save(self) -> None:
        self._roots[self.root]["since"] = self._began
        state.save({"root": self.root, "folders": self._folders, "roots": self._roots}, *self._key)


def _differing(root: str, stamps: Mapping[str, int]) -> Stamps:
    prefix = os.path.join(root, "")
    return {path: now for path, before in stamps.items() if (now := _stamp(prefix + path)) != before}


def _stamp(file: str, unless_after: float = float("inf")) -> int:
    """Return a number that changes with the file, or -1 if it was written after `unless_after`."""
    try:
        status = os.lstat(file)
    except OSError:
        return 0
    if status.st_ctime_ns > unless_after or (os.name == "nt" and status.st_mtime_ns > unless_after):
        return -1
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
