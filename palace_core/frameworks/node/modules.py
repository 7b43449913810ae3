"""Reading a JavaScript module's package, exports, lazy imports and object literals."""

import re
from collections.abc import Iterator

from palace_core.syntax.application.facts import HTTP_METHODS, Alias, Position, Target
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression

SCRIPTS = "javascript typescript tsx"


def package_using(file: Source, dependency: str) -> str | None:
    """Return the folder of the nearest package that depends on a library, given as a regular expression."""
    return file.project("package.json", rf'"(?:{dependency})"\s*:')


def match_in_package(file: Source, dependency: str, pattern: str) -> re.Match[str] | None:
    """Match a file's path from the root of its application, which becomes the group `root`.

    In a workspace with a single manifest, an application's root is `apps/NAME/`.
    """
    package = package_using(file, dependency)
    if package is None:
        return None
    return re.fullmatch(rf"(?P<root>{re.escape(package)}(?:apps/[^/]+/)?){pattern}", file.path)


def field(literal: Expression, *names: str) -> Expression | None:
    """Return the value of an object's key or a JSX attribute. A shorthand or a method is its own value."""
    for name in names:
        for part in literal.parts:
            if part.name == name:
                return part.value if part.form == "pair" else part
    return None


def default_export(file: Source) -> Expression | None:
    """Return what follows `export default` or `module.exports =`."""
    for _, _, match in file.find(r"\b(export)\s+(?:default\b|=)|\b(module\.exports)\s*=(?!=)"):
        token = file.code.root.node.descendant_for_byte_range(*match.span(match.lastindex or 0))
        statement = token.parent if token else None
        if statement and statement.type in ("export_statement", "assignment_expression"):
            return file.code.wrap([child for child in statement.named_children if not child.is_extra][-1])
    return None


def export_router(file: Source, exported: Expression, router: Target) -> None:
    """Record that importing a file, or its default export, gives a router."""
    file.add(Alias(Target.whole_file(), router))
    if router != (export := Target.defined("", exported.first_line))._replace(last_line=router.last_line):
        file.add(Alias(export, router))


def exported_handler(file: Source, name: str) -> tuple[Target, ...]:
    """Return the targets for an export. The function in `GET = withSession(listPets)` comes before `GET`."""
    values = [found.value for found in file.code.named(name, "assignment") if not found.enclosing("function")]
    value = default_export(file) if name == "default" else next(iter(values), None)
    wrapped = [Target.written(value)] if name == "default" and value and value.form == "name" else []
    while value and value.form == "call":
        value = value.argument(-1)
        if value and value.form in ("name", "member"):
            wrapped.append(Target.written(value))
    if name == "default" and value and value.form == "function":
        wrapped.append(definition_target(value))
    return Target.whole_file().then(name), *wrapped


def exported_methods(file: Source, *others: str) -> Iterator[tuple[str, Position]]:
    """Yield the exports that are named after HTTP methods, and those with some other names."""
    names = "|".join((*HTTP_METHODS, *others))
    exports = r"(?m)^[ \t]*export\s+(?:async\s+)?(?:(?:function|const|let|var)\s*)?(\w+|\{[^{}]*\})"
    for _, _, match in file.find(exports):
        for name in re.finditer(rf"\b(?:{names})\b(?!\s+as\b|\s*:)".encode(), match[1]):
            yield name[0].decode(), file.position(match.start(1) + name.start())


def lazily_imported(loader: Expression) -> tuple[Target, ...]:
    """Return the export, and then the file, that code such as `() => import("./pets")` loads."""
    for found in re.finditer(rb"""\b(?:import|require)\s*\(""", loader.node.text or b""):
        start = loader.node.start_byte + found.start()
        token = loader.node.named_descendant_for_byte_range(start, start + 1)
        call = loader.tree.wrap(token.parent) if token and token.parent else None
        if call and call.form == "call" and (module := call.argument(0)):
            picked = re.search(r"\b(\w+)\s*\)?\s*=>[^;]{0,40}?\b\1\.(\w+)|\)\)\.(\w+)", loader.source)
            name = (picked[2] or picked[3]) if picked else "default"
            return Target.written(module).then(name), Target.written(module)
    return ()
