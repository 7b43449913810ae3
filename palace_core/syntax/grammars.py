"""Loading tree-sitter grammars and our queries for them, each once and only when needed."""

import os
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType

from tree_sitter import Language, Parser, Query, Tree

_LANGUAGES = os.path.join(os.path.dirname(__file__), "languages")


@cache
def grammar(language: str) -> Language:
    """The grammar of that name."""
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


@cache
def query(language: str, folder: str, *files: str) -> Query:
    """The patterns in some files of a folder of `languages/`, compiled as one query."""
    patterns = []
    for name in files:
        with open(os.path.join(_LANGUAGES, folder, name), encoding="utf-8") as file:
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
