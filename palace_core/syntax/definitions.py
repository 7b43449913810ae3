"""The symbols that a file defines."""

from palace_core.syntax.languages import LANGUAGES, PARSED, module_of
from palace_core.syntax.outline.definition import KINDS, MINOR_KINDS, Definition, Row, row_of

__all__ = ["KINDS", "MINOR_KINDS", "Definition", "Row", "extract", "row_of"]


def extract(language: str, text: str) -> list[Definition]:
    """The definitions in a text, in source order and outer before inner.

    Lines must end in `\\n`. A language without symbols gives an empty list. A grammar can crash or hang on
    hostile input, so untrusted text belongs in a process that may be killed.
    """
    if module := module_of(language, "definitions"):
        return list(module.extract(LANGUAGES[language], text))
    if language not in PARSED:
        return []
    from palace_core.syntax.outline.nesting import Outline  # only here, as it loads tree-sitter

    return Outline(LANGUAGES[language], text.encode(errors="replace")).definitions()
