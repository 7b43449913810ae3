"""Reading the classes of a file, for frameworks that work by annotations and declared types."""

from collections.abc import Iterator

from palace_core.syntax.expressions.expression import Expression


def classes_in(outer: Expression) -> Iterator[Expression]:
    """Yield the classes and interfaces within an expression, nested ones included."""
    pending = [outer]
    while pending:
        for found in pending.pop().inside("class"):
            yield found
            pending.append(found)


def methods_of(owner: Expression) -> list[Expression]:
    """Return a class's named functions, without its constructors."""
    return [method for method in owner.inside("function") if method.name not in ("", owner.name)]


def modifiers_of(definition: Expression) -> list[str]:
    """Return the words before a definition's name, such as `public`, without those of its decorators."""
    start = max((found.node.end_byte for found in definition.decorators), default=definition.node.start_byte)
    end = (definition.identifier or definition).node.start_byte
    return definition.tree.source[start:end].decode(errors="replace").replace("]", " ").split()


def type_name(value: Expression | None) -> str:
    """Return the class that a value is declared as, or else the name of the call that makes it."""
    if value is None:
        return ""
    declared = value.declared_type if value.form in ("name", "member") else None
    if declared and declared.name not in ("", "var"):
        return declared.name
    return value.resolved.name if value.resolved.form == "call" else ""
