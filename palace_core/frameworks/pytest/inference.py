"""pytest's fixtures: a parameter of a test asks for the fixture that has its name."""

import re
from posixpath import basename, join

from palace_core.graph.codebase import Declaration
from palace_core.graph.resolve.rules import Rules
from palace_core.graph.resolve.values import NO_CONTEXT, Context, ExternalType, Function, Values
from palace_core.paths import upward
from palace_core.syntax.references.facts import Kind

_GENERATORS = ("Iterator", "Generator", "AsyncIterator", "AsyncGenerator")


class PytestRules(Rules):
    family = "python"

    def injected(self, parameter: Declaration) -> Declaration | None:
        file, name = parameter.file, parameter.binding.name
        if parameter.binding.kind != Kind.PARAMETER or not file.is_test:
            return None
        asker = file.naming(parameter.binding.scope)
        if asker is None or not (asker.binding.name.startswith("test") or self._decorator_of(asker)):
            return None
        candidates = [*file.declared(asker.binding.scope, name), *file.declared(0, name)]
        shared = (join(folder, "conftest.py") for folder in upward(file.folder))
        for conftest in self.code.files(path for path in shared if path in self.code.paths):
            candidates += conftest.declared(0, name)
        return next((found for found in candidates if found != asker and self._decorator_of(found)), None)

    def declared_value(self, declaration: Declaration, context: Context) -> Values:
        fixture = self.injected(declaration)
        if fixture is None:
            return ()
        results = self.resolver.returned(Function(fixture.file, fixture.binding.inner, NO_CONTEXT))
        for result in results:
            if isinstance(result, ExternalType) and result.name in _GENERATORS and result.arguments:
                return result.arguments[0]
        return results

    def runs_before(self, function: Declaration) -> str | None:
        if not re.search(r"\bautouse\s*=\s*True", self._decorator_of(function)):
            return None
        file = function.file
        return file.folder if basename(file.path) == "conftest.py" else file.path

    def _decorator_of(self, function: Declaration) -> str:
        """Return a function's decorator lines if it is a pytest fixture, and otherwise ""."""
        file, line = function.file, function.binding.line
        if function.binding.kind != Kind.FUNCTION or not file.facts.mentions("fixture"):
            return ""
        start = next((symbol.line_start for symbol in reversed(self.code.around(file.path, line))), line)
        decorators = "\n".join(self.code.lines(file.path)[start - 1 : line - 1])
        return decorators if re.search(r"@[\w.]*\bfixture\b", decorators) else ""


RULES = PytestRules
