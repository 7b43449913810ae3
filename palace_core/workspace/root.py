"""Finding the workspace, and keeping its curated files loaded."""

import os
import stat
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from palace_core.errors import NotFoundError, WorkspaceError
from palace_core.files import PALACE, user_folder
from palace_core.paths import real_path
from palace_core.text import did_you_mean
from palace_core.workspace.config import CONFIG, Config, load_config

if TYPE_CHECKING:
    from palace_core.workspace.manifests import Loaded
    from palace_core.workspace.records import Playbook, Problem, Room
    from palace_core.workspace.rooms import FloorPlan
    from palace_core.workspace.settings import Settings

T = TypeVar("T")
_SETTLED_NS = 2_000_000_000  # a file stamped more recently could change again under the same stamp


def exact_root(given: str | os.PathLike[str]) -> Path:
    # An empty one is an unset variable, most likely, and must not stand for wherever we happen to be.
    if not os.fspath(given) or "\0" in os.fspath(given):
        raise WorkspaceError(f"{os.fspath(given)!r} is no path. Give the project's folder as the root.")
    root = real_path(os.path.expanduser(given))
    if not os.path.isdir(root):
        cause = "is not a folder" if os.path.exists(root) else "does not exist"
        raise WorkspaceError(f"{os.fspath(given)} {cause}. Give the project's folder as the root.")
    return root


def discover_root(start: str | os.PathLike[str] | None = None) -> Path:
    """The nearest folder, from `start` upward, that holds `.palace/` or `.git`; else `start` itself."""
    try:
        here = exact_root(os.getcwd() if start is None else start)
    except FileNotFoundError:
        raise WorkspaceError("The current folder no longer exists. Move to one, or pass --root.") from None
    too_wide = (real_path(Path.home()), Path(here.anchor))
    own_store = real_path(user_folder())
    if here.is_relative_to(own_store):
        raise WorkspaceError(f"{here} is in your own store, not in a project. Pass --root DIR.")
    if here in too_wide:
        raise WorkspaceError(f"{here} is too wide to index. Move into a project, or pass --root DIR.")
    for folder in (here, *here.parents):
        if folder in too_wide:
            break
        # Codex's sandbox puts an empty `.git/` wherever it runs a command.
        is_checkout = os.path.isfile(folder / ".git") or os.path.lexists(folder / ".git/HEAD")
        if is_checkout or (os.path.isdir(folder / PALACE) and folder / PALACE != own_store):
            return folder
    return here


class Workspace:
    """A root and its curated files. Each is read again when it changes, so edits apply at once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._loaded: dict[str, tuple[object, Any]] = {}
        self._derived: tuple[Mapping[str, str], FloorPlan] | None = None

    def config(self) -> Config:
        return self._current(CONFIG, load_config)

    def settings(self) -> "Settings":
        from palace_core.workspace.settings import load_settings

        return load_settings(self.config().document)

    def rooms(self) -> "Loaded[Room]":
        """The rooms that are written in files."""
        from palace_core.workspace.manifests import load_rooms

        return self._current(f"{PALACE}/rooms", load_rooms)

    def playbooks(self) -> "Loaded[Playbook]":
        from palace_core.workspace.manifests import load_playbooks

        return self._current(f"{PALACE}/playbooks", load_playbooks)

    def playbook(self, name: str) -> "Playbook":
        known = {playbook.name: playbook for playbook in self.playbooks().items}
        if name not in known:
            listed = (
                f" The playbooks are: {', '.join(known)}." if known else " `palace init` writes a first one."
            )
            raise NotFoundError(f"There is no playbook named {name!r}.{did_you_mean(name, known) or listed}")
        return known[name]

    def problems(self, settings: "Settings | None" = None) -> "tuple[Problem, ...]":
        """Return the problems of the room, playbook and settings files that could not be read."""
        return (*self.rooms().problems, *self.playbooks().problems, *(settings or self.settings()).problems)

    def floor_plan(self, derived: Mapping[str, str]) -> "FloorPlan":
        """Return the plan of the written rooms or, if there are none, of `derived` (folders by name)."""
        from palace_core.workspace.rooms import FloorPlan

        written = self.rooms().items
        return (
            FloorPlan(self.root, written, self.config().default_room)
            if written
            else self.derived_plan(derived)
        )

    def derived_plan(self, derived: Mapping[str, str]) -> "FloorPlan":
        from palace_core.workspace.records import Room
        from palace_core.workspace.rooms import OVERVIEW, FloorPlan

        default, known = self.config().default_room or OVERVIEW, self._derived
        if known is None or known[0] != derived or known[1].fallback != default:
            rooms = [Room(name, entry_points=(folder,)) for name, folder in derived.items()]
            known = self._derived = derived, FloorPlan(self.root, rooms, default)
        return known[1]

    def _current(self, name: str, load: Callable[[Path], T]) -> T:
        stamps = _stamps(f"{self.root}/{name}")
        known = self._loaded.get(name)
        if known and known[0] == stamps:
            return cast(T, known[1])
        settled = all(time.time_ns() - stamp[1] > _SETTLED_NS for stamp in stamps)
        value = load(self.root)
        self._loaded[name] = (stamps if settled else None, value)
        return value


def _stamps(path: str) -> list[tuple[str, int, int]]:
    """Return the name, time and size of a file, or of a folder and its entries; empty if it is missing."""
    try:
        statuses = [("", os.lstat(path))]
        if stat.S_ISDIR(statuses[0][1].st_mode):
            statuses += [(name, os.lstat(f"{path}/{name}")) for name in sorted(os.listdir(path))]
    except OSError:
        return []
    return [(name, max(status.st_mtime_ns, status.st_ctime_ns), status.st_size) for name, status in statuses]
