"""Loading tree-sitter grammars and our queries for them, each once and only when needed."""

import os
import re
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import islice
from types import ModuleType

from tree_sitter import Language, Parser, Query, Range, Tree

_QUERIES = os.path.join(os.path.dirname(__file__), "queries")
_MOST_RANGES = 500  # the lexer searches them from the first, whenever it goes back
_FAR = 2**31 - 1
# Earlier files win where two patterns capture the same name.
_QUERY_FILES = {
    "javascript": ("javascript", "ecmascript"),
    "typescript": ("typescript", "ecmascript"),
    "tsx": ("typescript", "ecmascript"),
    "cpp": ("cpp", "c"),
}


@cache
def grammar(language: str) -> Language:
    """The grammar of one of `languages.PARSED`."""
    if language == "csharp":
        binding = _compiled_module("tree_sitter_c_sharp", "_binding")
    else:
        binding = _compiled_module("tree_sitter_language_pack", "bindings", language)
    if binding is None:
        return Language(import_module("tree_sitter_language_pack").get_binding(language))
    return Language(binding.language())


def parse(language: str, source: bytes) -> Tree:
    """The syntax tree of UTF-8 source. Parsers are cheap, and a new one is safe on any thread."""
    return Parser(grammar(language)).parse(source)


def parse_sparse(language: str, source: bytes) -> Tree:
    """The same tree, sooner, for source that is mostly blank lines: the lexer is slow to cross them."""
    ranges: list[Range] = []
    start = row = 0
    for gap in islice(re.finditer(rb"\n[ \n]{80,}+", source), _MOST_RANGES):
        end, resume = gap.start() + 1, source.rfind(b"\n", *gap.span()) + 1
        last_row = row + source.count(b"\n", start, end)
        ranges.append(Range((row, 0), (last_row, 0), start, end))
        start, row = resume, last_row + source.count(b"\n", end, resume)
    ranges.append(Range((row, 0), (_FAR, 0), start, _FAR))
    return Parser(grammar(language), included_ranges=ranges).parse(source)


@cache
def query(language: str) -> Query:
    """The compiled query that finds a language's definitions."""
    patterns = []
    for name in _QUERY_FILES.get(language, (language,)):
        with open(os.path.join(_QUERIES, f"{name}.scm"), encoding="utf-8") as file:
            patterns.append(file.read())
    return Query(grammar(language), "\n".join(patterns))


def _compiled_module(package: str, *path: str) -> ModuleType | None:
    """A package's extension module, loaded without the package's own Python; None if that fails.

    The pack's `__init__` takes some 25 ms to import, which every one-file re-index would pay.
    """
    outer = find_spec(package)
    roots = outer.submodule_search_locations if outer else None
    folders = [os.path.join(root, *path[:-1]) for root in roots or ()]
    spec = PathFinder.find_spec(".".join((package, *path)), folders)
    try:
        return module_from_spec(spec) if spec else None
    except ImportError:
        return None
