"""Vue's components: what their templates and `this` see, and the names that Nuxt imports for them."""

from palace_core.graph.codebase import CodeFile, Declaration
from palace_core.graph.resolve.rules import Rules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import UNRESOLVED, Object, Resolution, Values
from palace_core.index.terms import parts_of
from palace_core.syntax.references.facts import NONE, Kind, Op, Term

_AUTO_IMPORTED = ("/composables/", "/utils/", "/stores/")


class VueRules(Rules):
    family = "ecmascript"

    def unbound_name(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        # A template sees the members of the component, which `defineComponent(...)` may wrap.
        exports = file.declared(0, "default") if file.row.language == "vue" else []
        values = [export.binding.value for export in exports if export.binding.value != NONE]
        for options in (*values, *(part for value in values for part in file.term(value).parts[:1])):
            resolution = self.resolver.member(self.resolver.evaluate(file, options), term.name, usage)
            if resolution.found:
                return resolution
        return UNRESOLVED

    def self_of_literal(self, file: CodeFile, scope: int) -> Values:
        # The functions under `methods`, `computed` and `watch` have the whole component as `this`.
        while file.scopes[scope := file.scopes[scope].parent].kind == Kind.OBJECT:
            if any(file.declared(scope, option) for option in ("methods", "computed", "watch")):
                return (Object(file, scope),)
        return ()

    def may_mean(self, file: CodeFile, term: Term, declaration: Declaration) -> bool | None:
        if term.op != Op.NAME or declaration.binding.private:
            return None
        is_distinctive = len(parts_of(term.name)) > 1 and term.name not in file.scoping.common
        if is_distinctive and file.row.language == "vue":
            return True
        is_offered = any(folder in f"/{declaration.file.path}" for folder in _AUTO_IMPORTED)
        return True if is_offered and self._has_nuxt() else None

    def _has_nuxt(self) -> bool:
        return any(self.code.paths_named(f"nuxt.config.{extension}") for extension in ("ts", "js"))


RULES = VueRules
