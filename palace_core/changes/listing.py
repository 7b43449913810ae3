"""`Listing`: the paths of a tree, looked up as a document would write them."""

from functools import cached_property

from palace_core.paths import upward


class Listing:
    """The paths of all of a tree's files, including those that are not read."""

    def __init__(self, files: set[str]) -> None:
        self.files = files

    @cached_property
    def folders(self) -> set[str]:
        parents = {path.rpartition("/")[0] for path in self.files}
        return {folder for parent in parents for folder in upward(parent)}

    def has(self, path: str) -> bool:
        """Whether a file or folder exists. Any path behind a symlink or in a submodule is assumed to."""
        return path in self.folders or not self.files.isdisjoint(upward(path))

    def ending_with(self, tail: str) -> list[str]:
        """Return the files and folders whose last parts are `tail`."""
        named = self._by_ending.get("/".join(tail.split("/")[-2:]), ())
        return [path for path in named if path == tail or path.endswith(f"/{tail}")]

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        """Map the last part, and the last two parts, of each path to the paths that end that way."""
        named: dict[str, list[str]] = {}
        for path in sorted(self.files | self.folders):
            parts = path.split("/")
            for ending in {parts[-1], "/".join(parts[-2:])}:
                named.setdefault(ending, []).append(path)
        return named
