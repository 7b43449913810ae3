"""Finding the file or package that an import spells. Each language's rules have a module here."""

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
