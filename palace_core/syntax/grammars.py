"""Loading tree-sitter grammars and our queries for them, each once and only when needed."""

import os
from functools import cache
from typing import cast

from tree_sitter import Language, Parser, Query, Range, Tree
from tree_sitter_language_pack import SupportedLanguage, get_language

_LANGUAGES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "languages")


@cache
def grammar(language: str) -> Language:
    """Return the tree-sitter grammar for a language's name."""
    return get_language(cast(SupportedLanguage, language))


def parse(language: str, source: bytes, parts: tuple[Range, ...] = ()) -> Tree:
    """The syntax tree of UTF-8 source, or of some parts of it. A new parser is safe on any thread."""
    return Parser(grammar(language), included_ranges=list(parts)).parse(source)


@cache
def query(language: str, folder: str, *files: str, more: str = "") -> Query:
    """The patterns in some files of a folder of `languages/`, and `more`, compiled as one query."""
    patterns = []
    for name in files:
        with open(os.path.join(_LANGUAGES, folder, name), encoding="utf-8") as file:
            patterns.append(file.read())
    return Query(grammar(language), "\n".join([*patterns, more]))
