"""How JavaScript and TypeScript find names in other files."""

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.values import ExternalType, Module, Resolution
from palace_core.languages.ecmascript.imports import find_file, is_library
from palace_core.syntax.references.facts import Op, Term


class ScriptRules(LanguageRules):
    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        if (path := self.code.cached(find_file, file.folder, spelling)) and (target := self.code.file(path)):
            return Resolution(values=(Module(target),))
        # An import that is neither found nor a library's is unknown, so its names may still be guessed.
        is_external = self.code.cached(is_library, file.folder, spelling)
        return Resolution(values=(ExternalType(spelling),) if is_external else ())

    def would_import(self, file: CodeFile, spelling: str, path: str) -> bool:
        return find_file(self.code, file.folder, spelling, pretend=path) == path

    def may_mean(self, file: CodeFile, term: Term, declaration: Declaration) -> bool | None:
        # What a file without imports or exports declares is global.
        home = declaration.file
        if term.op != Op.NAME or not (declaration.binding.private or home.path.endswith(".d.ts")):
            return None
        return home.is_script or None


RULES = ScriptRules
