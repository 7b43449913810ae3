"""Fingerprints that tell a change of code from a change of formatting.

Layout, comments, quote style, trailing commas, optional semicolons and redundant parentheses are ignored;
nesting, precedence and the contents of strings are kept. Where the two aims conflict, as in code that does
not parse, a harmless change may alter the fingerprint, but a change of behaviour must never keep it.
Each language's rules are in its folder of `languages/`.
"""

import sys

from palace_core.syntax.canonical.text import text_tokens
from palace_core.syntax.languages import LANGUAGES, PARSED, PROSE, module_of

# Raise the number whenever a rule changes. Python is read by the interpreter's own parser.
VERSION = f"5-py{sys.version_info.major}.{sys.version_info.minor}"


def fingerprint(language: str, snippet: str, rename: str | None = None) -> str:
    """A hash that two snippets share when they differ only in formatting.

    A snippet is whole lines as they stand in a file, with their indentation: a symbol, several joined, or a
    passage. With `rename`, every identifier of that name counts as a placeholder, so a function and its
    renamed copy agree when each is given its own name.
    """
    from hashlib import sha256

    snippet = snippet.removeprefix("\ufeff").replace("\r\n", "\n")
    tokens = _code_tokens(language, snippet, rename)
    if not tokens:  # not code, not understood, or nothing but comments
        tokens = ["text", *text_tokens(snippet, rename, language in PROSE)]
    # With the lengths in front, no two lists of tokens read the same.
    stream = f"{list(map(len, tokens))}{''.join(tokens)}"
    return sha256(stream.encode(errors="surrogatepass")).hexdigest()[:32]


def _code_tokens(language: str, snippet: str, rename: str | None) -> list[str] | None:
    if language not in PARSED:
        return None
    if module := module_of(LANGUAGES[language].formatted_like or language, "canonical"):
        return list(module.tokens(LANGUAGES[language], snippet, rename) or ())
    from palace_core.syntax.canonical.tree import Flattener  # only here, as it loads tree-sitter

    return Flattener.tokens(LANGUAGES[language], snippet, rename)
