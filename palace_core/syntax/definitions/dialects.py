"""What finding symbols needs to know about each language, beyond its query."""

from typing import NamedTuple


class Dialect(NamedTuple):
    line_comments: tuple[bytes, ...] = (b"//",)
    block_comment: tuple[bytes, bytes] | None = (b"/*", b"*/")
    # The query sees only the children of the root and of what it captures as @inside. That is several
    # times faster than visiting every expression.
    shallow: bool = False
    # With `shallow`: a function's body is searched only if it holds one of these words.
    nesting_words: tuple[bytes, ...] = ()
    # Neighbouring functions of one name are clauses of one function.
    clauses: bool = False
    # The grammar lets a definition run on over the blank lines and comments after it.
    overruns: bool = False
    # A function with a qualified name, such as `Store::refresh`, is a method.
    owners_are_types: bool = False


_SLASHES = Dialect()
_ECMASCRIPT = Dialect(owners_are_types=True)
_HASH = Dialect(line_comments=(b"#",), block_comment=None)

DIALECTS = {
    "bash": _HASH,
    "c": Dialect(shallow=True),
    "cpp": Dialect(shallow=True, owners_are_types=True),
    "csharp": _SLASHES,
    "dart": _SLASHES,
    "elixir": _HASH._replace(clauses=True),
    "go": Dialect(shallow=True),
    "haskell": Dialect((b"--",), (b"{-", b"-}"), clauses=True, overruns=True),
    "java": _SLASHES,
    "javascript": _ECMASCRIPT,
    "kotlin": Dialect(overruns=True),
    "lua": Dialect((b"--",), (b"--[[", b"]]")),
    "php": Dialect(line_comments=(b"//", b"# ")),
    "python": _HASH._replace(shallow=True, nesting_words=(b"def ", b"class ")),
    "ruby": _HASH,
    "rust": _SLASHES,
    "scala": Dialect(overruns=True),
    "swift": _SLASHES,
    "tsx": _ECMASCRIPT,
    "typescript": _ECMASCRIPT,
    "zig": Dialect(block_comment=None),
}
