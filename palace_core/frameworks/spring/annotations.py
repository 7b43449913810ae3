"""Reading an annotation's values in the same way in Java and Kotlin."""

from palace_core.syntax.expressions.expression import Expression

JVM = "java kotlin"


def values_of(annotation: Expression | None, *keywords: str, by_position: bool = True) -> list[Expression]:
    """Return the values of an annotation's element with one of these keywords, or else its unnamed values."""
    if annotation is None or annotation.form != "call":
        return []
    named = [pair.value for pair in annotation.pairs if pair.name in keywords and pair.value]
    given = named or (annotation.arguments if by_position else [])
    return [item for value in given for item in (value.arguments if value.name == "arrayOf" else value.items)]
