"""Finding the file or package that an import spells. Each language's rules have a module here."""

import re
from collections.abc import Iterator

from palace_core.graph.codebase import CodeFile
from palace_core.graph.resolve.values import Values


class Modules:
    """The rules of one language. These defaults know of no modules."""

    def find(self, file: CodeFile, scope: int, spelling: str) -> Values:
        """What an import in a scope of `file` means."""
        return ()

    def submodule(self, folder: str, name: str) -> Values:
        """A module that is a member of a package without being declared in it."""
        return ()

    def unbound(self, file: CodeFile, name: str) -> Values:
        """A module whose name needs no import."""
        return ()


def upward(folder: str) -> Iterator[str]:
    """A folder and those above it. The last is the root, which is ""."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def shared_depth(one: str, other: str) -> int:
    """How many folders two paths start with in common."""
    pairs = list(zip(one.split("/")[:-1], other.split("/")[:-1], strict=False))
    return next((depth for depth, (a, b) in enumerate(pairs) if a != b), len(pairs))


def module_name(path: str) -> str:
    """The name by which a file is imported: its own, or its folder's if it stands for the folder."""
    stem = re.sub(r"(\.d)?\.\w+$", "", path)
    return re.sub(r"(/src)?/(index|__init__|mod|init|lib)$", "", stem).rpartition("/")[2]
