"""Swift's modules. The files of one see each other without imports."""

import re

from palace_core.graph.codebase import CodeFile
from palace_core.graph.resolve.paths import nearest
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    UNRESOLVED,
    ExternalType,
    Package,
    Resolution,
    Values,
    resolution_of,
)
from palace_core.syntax.references.facts import Term


class SwiftRules(LanguageRules):
    def package_of(self, file: CodeFile, scope: int) -> str:
        # A package's targets are folders. An Xcode project's targets are not read, and count as one module.
        targets = re.findall(r"(?:^|/)(?:Sources|Tests)/([^/]+)(?=/)", file.path)
        return targets[-1].replace("-", "_") if targets else ""

    def unbound_name(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        # A manifest may put a target elsewhere, and one module may export another.
        found = nearest(self.anywhere(file, term.name, usage), file.path)
        return resolution_of(found)._replace(guessed=True) if found else UNRESOLVED

    def unknown_value(self, file: CodeFile, term: Term) -> Values:
        if any(file.term(imported).name == term.name for imported in file.scopes[0].wildcards):
            return (Package(self.family, term.name),)
        return (ExternalType(term.name),) if term.name[:1].isupper() else ()


RULES = SwiftRules
