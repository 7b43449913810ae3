"""Loading the rules of languages and frameworks, and putting a question to each of them in turn."""

from functools import cache

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.rules import LanguageRules, Resolving, Rules
from palace_core.index.records import Symbol
from palace_core.plugins import framework_modules, language_module
from palace_core.syntax.references.facts import Term
from palace_core.syntax.referencing import scoping_of


class Plugins:
    """The plug-ins of one resolver. Those of a family of languages are made when it is first met."""

    def __init__(self, code: Codebase, resolver: Resolving) -> None:
        self._code, self._resolver = code, resolver
        self._languages: dict[str, LanguageRules] = {}
        self._all: dict[str, list[Rules]] = {}

    def language(self, file: CodeFile) -> LanguageRules:
        """Return the rules of a file's language."""
        return self.of_family(file.scoping.family)

    def of_family(self, family: str) -> LanguageRules:
        """Return the rules of a family of languages."""
        if family not in self._languages:
            rules = self._languages[family] = _language_class(family)(self._code, self._resolver)
            rules.family = family
        return self._languages[family]

    def all(self, family: str) -> list[Rules]:
        """Return the rules of a family of languages, and then those of its frameworks."""
        if family not in self._all:
            classes = [module.RULES for module in framework_modules("inference")]
            frameworks = [rules(self._code, self._resolver) for rules in classes if rules.family == family]
            self._all[family] = [self.of_family(family), *frameworks]
        return self._all[family]

    def injected(self, parameter: Declaration) -> Declaration | None:
        """Return the declaration, such as a fixture, that a framework injects for a parameter's name."""
        answers = (rules.injected(parameter) for rules in self.all(parameter.file.scoping.family))
        return next(filter(None, answers), None)

    def runs_before(self, function: Declaration) -> str | None:
        """Return the file or folder ("" is the root) for whose tests this function is automatic set-up."""
        answers = (rules.runs_before(function) for rules in self.all(function.file.scoping.family))
        return next((answer for answer in answers if answer is not None), None)

    def may_mean(self, file: CodeFile, term: Term, declaration: Declaration) -> bool | None:
        """Say whether an unresolved reference can mean a top-level declaration. None is no opinion."""
        answers = (rules.may_mean(file, term, declaration) for rules in self.all(file.scoping.family))
        return next((answer for answer in answers if answer is not None), None)

    def spellings(self, language: str, symbol: Symbol) -> list[str]:
        """Return the words other than its own name by which a file may refer to a symbol."""
        scoping = scoping_of(language)
        words = [word for rules in self.all(scoping.family) for word in rules.spellings(symbol)]
        if symbol.parent and symbol.name in (*scoping.constructors, scoping.call_method):
            words.append(symbol.parent.rpartition(".")[2])
        if suffix := scoping.annotation_suffix:
            words.append(symbol.name.removesuffix(suffix))
        return [word for word in dict.fromkeys(words) if word and word != symbol.name]


@cache
def _language_class(family: str) -> type[LanguageRules]:
    module = language_module(family, "lookup")
    rules: type[LanguageRules] = module.RULES if module else LanguageRules
    return rules
