"""The symbols that a file defines.

Code is parsed by tree-sitter (`grammars`), searched with the language's file in `queries/` (`matches`),
and what is found is nested and described (`outline`). C and C++ go through `preprocessor` first, and
Python through `python_bodies`. Documents need no grammar (`headings`).
"""

from palace_core.syntax.definitions.definition import KINDS, Definition
from palace_core.syntax.languages import PARSED

__all__ = ["KINDS", "Definition", "extract"]


def extract(language: str, text: str) -> list[Definition]:
    """The definitions in a text, in source order and outer before inner.

    Lines must end in `\\n`. A language without symbols gives an empty list. A grammar can crash or hang on
    hostile input, so untrusted text belongs in a process that may be killed.
    """
    # Imported here so that a process which only reads the index never loads a parser.
    if language in PARSED:
        from palace_core.syntax.definitions.outline import outline

        return outline(language, text)
    if language in ("markdown", "rst"):
        from palace_core.syntax.definitions.headings import headings

        return headings(language, text)
    return []
