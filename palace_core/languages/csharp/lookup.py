"""C#'s partial classes, and what a project sees: its global `using` directives and the projects it names."""

import re
from posixpath import basename, dirname, join

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.paths import nearest
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import UNRESOLVED, Object, Resolution, resolution_of
from palace_core.paths import upward
from palace_core.syntax.references.facts import Kind, Term

_HOLDS_GLOBAL_USINGS = r"(?i)(using|global|imports|program).*\.cs$|\.csproj$"
_GLOBAL_USING = r'(?m)^\W*global\s+using\s+(?:global::)?([\w.]+)\s*;|<Using\s+Include="([\w.]+)"'
_PROJECT_REFERENCE = r'<ProjectReference\b[^>]*?\bInclude="(?:[^"]*[\\/])?([^"]*)"'
_BORROWS_CODE = r"<(Compile\s+Include|Import|Reference)\b"


class CSharpRules(LanguageRules):
    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        return super().find_module(file, scope, spelling.removeprefix("global::"))

    def unbound_name(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        found = self.anywhere(file, term.name, usage)
        if not found:
            return UNRESOLVED
        project = self._project_of(file.folder)
        usings = self.code.cached(_global_usings, project)
        if not usings and self.code.cached(_visible_projects, project) is None:
            # They may be in a file that is not read.
            return resolution_of(nearest(found, file.path))._replace(guessed=True)
        imported = [type_ for type_ in found if type_.file.package_of(type_.binding.scope) in usings]
        return resolution_of(nearest(imported, file.path))

    def can_see(self, file: CodeFile, declaration: Declaration) -> bool:
        visible = self.code.cached(_visible_projects, self._project_of(file.folder))
        return visible is None or self._project_of(declaration.file.folder) in visible

    def type_parts(self, start: Object) -> list[Declaration]:
        file, scope = start.file, start.file.scopes[start.scope]
        if file.scopes[scope.parent].kind not in (Kind.FILE, Kind.NAMESPACE):
            return super().type_parts(start)
        # `Result` and `Result<T>` are different types, and so are namesakes in different projects.
        project, arity = self._project_of(file.folder), len(file.type_parameters(start.scope))
        return [
            part
            for part in self.in_package(file.package_of(scope.parent), scope.name)
            if len(part.file.type_parameters(part.binding.inner)) == arity
            if self._project_of(part.file.folder) == project
        ]

    def _project_of(self, folder: str) -> str:
        """Return the nearest folder that holds a `.csproj` file."""
        return next((above for above in upward(folder) if self.code.has_files(above, ".csproj")), "")


def _visible_projects(code: Codebase, project: str) -> list[str] | None:
    """Return the folders of a project and of all that it refers to, or None if its files do not tell."""
    reached = [project]
    for folder in reached:
        paths = [path for path in code.folders.get(folder, ()) if path.endswith(".csproj")]
        shared = [join(above, "Directory.Build.props") for above in upward(folder)]
        text = "".join(map(code.text, paths + shared))
        named = [code.paths_named(name) for name in re.findall(_PROJECT_REFERENCE, text)]
        if not (paths and all(named)) or re.search(_BORROWS_CODE, text):
            return None
        reached += sorted({dirname(path) for found in named for path in found}.difference(reached))
    return reached


def _global_usings(code: Codebase, project: str) -> set[str]:
    """Return the namespaces that every file of a project imports."""
    paths = [
        path for folder in (project, join(project, "Properties")) for path in code.folders.get(folder, ())
    ]
    paths = [path for path in paths if re.search(_HOLDS_GLOBAL_USINGS, basename(path))]
    usual = (path for name in ("GlobalUsings.cs", "Usings.cs") for path in code.paths_named(name))
    paths += [path for path in usual if project in upward(dirname(path))]
    paths += [join(above, "Directory.Build.props") for above in upward(project)]
    return {"".join(groups) for path in paths for groups in re.findall(_GLOBAL_USING, code.text(path))}


RULES = CSharpRules
