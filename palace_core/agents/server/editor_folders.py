"""The projects that an editor has open, for a server that it started outside all of them."""

from collections.abc import Sequence
from pathlib import Path

from palace_core.agents.checkouts import project_at
from palace_core.errors import InputError
from palace_core.text import one_line, shorten


class EditorFolders:
    """The editor's open projects. VS Code starts a user's server in the home folder, outside them."""

    def __init__(self) -> None:
        self.projects: list[Path] = []

    def update(self, uris: Sequence[str]) -> None:
        folders = (uri for uri in uris if uri.startswith("file://"))
        self.projects = list(dict.fromkeys(filter(None, map(project_at, folders))))

    def named(self, checkout: str) -> Path | None:
        """Return the open project with this name, or any project at this absolute path."""
        called = [root for root in self.projects if root.name == checkout]
        if len(called) > 1:
            raise InputError(f"Several open folders are named {shorten(checkout, 200)}. Give a whole path.")
        return called[0] if called else project_at(checkout) if Path(checkout).anchor else None

    def heading(self, root: Path) -> str:
        """Return a line that says which of several projects a reply is about; empty if there is only one."""
        others = ", ".join(str(other) for other in self.projects if other != root)
        return others and one_line(f"Checkout: {root}. For another open project, pass as checkout: {others}.")
