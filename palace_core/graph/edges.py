"""The rows of the graph."""

import marshal
from typing import NamedTuple

WHOLE_FILE = ""  # as a `target`: the file itself, which an import names
EVERY_WORD = ""  # among the words that a file is linked for
IMPORTS = "/"  # among those words: every import of a whole module or of its unnamed export
OUTLINE_ONLY = " "  # among those words: one that nothing has, for a question that needs only the outline

# Values of `via` for the edges that are no uses. Each starts at a declaration, whose key is in `source`.
# OVERRIDES and ANCESTOR have in `column` the rank of their target, nearest first.
OVERRIDES = "overrides"  # `detail` has the types on which a call of the target can run the source
ANCESTOR = "ancestor"  # from a type to each type above it
SUBTYPE = "subtype"  # from a type to a base that it names; an anonymous type has no `source`
MEMBER = "member"  # from a member that is written outside its type, to that type
ALIAS = "alias"  # an import or export gives the target the name in `detail`, or IMPORTS if it gives none
SPELLING = "spelling"  # from a declaration to itself: a file may use it, and spell only the word in `detail`
SETUP = "setup"  # from a function to itself: every test in the file or folder in `detail` runs it first
STRUCTURAL = (OVERRIDES, ANCESTOR, SUBTYPE, MEMBER, ALIAS, SPELLING, SETUP)

# Values of `rule`, which says how an edge was found.
SCOPE = "scope"  # scopes and imports lead to the target
RECEIVER = "receiver"  # the target is a member of the receiver's type or module
THROUGH = "through"  # the target is an import or export on the way to the definition, or a relation's model
IMPLIED = "implied"  # the target runs without being named, as a constructor does
INJECTED = "injected"  # a framework gives the target to a parameter
OVERLOAD = "overload"  # it is one of several overloads that fit
NAME = "name"  # it is the nearest definition of the name, where imports are not read
GUESS = "guess"  # the reference is unresolved, and the evidence points at the target
DISPATCH = "dispatch"  # the reference is to a member that the target overrides; such an edge is not stored
IMPLEMENTS = "implements"  # with OVERRIDES: the target is a member of an interface
NAVIGATION = "navigation"  # a link or a redirect to a page; such an edge comes from `application`
EXPORTED = "exported"  # with ALIAS: other files can use the alias

ANY_TYPE = "*"  # in `detail`: the receiver of the call may be of any type


class Edge(NamedTuple):
    """A link from a place in one file to a declaration, a symbol or a file.

    `word` is the name at that place, and `symbol` the number of the innermost symbol around it in the file's
    outline, or -1. `target` is a key in the outline of `target_path`. For a use of a member, `detail` has the
    types of its receiver, separated by tabs.
    """

    path: str
    line: int
    column: int
    word: str
    symbol: int
    target_path: str
    target: str
    via: str
    certainty: str
    rule: str
    source: str = ""
    detail: str = ""


class OutlineSymbol(NamedTuple):
    """One of a file's symbols, with the `keys` by which edges refer to it."""

    name: str
    qualified: str
    kind: str
    line_start: int
    line_end: int
    outer: int  # the number of the symbol around it, or -1
    is_test: bool
    is_type: bool
    keys: tuple[str, ...]


class Outline:
    """What queries need to know of a file, so that they never load its facts.

    `places` has the line, the column and the symbol's number (or -1) for each key.
    """

    def __init__(
        self, rows: list[tuple[object, ...]], places: dict[str, tuple[int, int, int]], holds_tests: bool
    ) -> None:
        self._rows, self.places, self.holds_tests = rows, places, holds_tests

    @property
    def is_known(self) -> bool:
        """Whether the outline has any content. False if the file is unparsed or declares nothing."""
        return bool(self._rows or self.places or self.holds_tests)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, number: int) -> OutlineSymbol:
        return OutlineSymbol._make(self._rows[number])

    def number_of(self, key: str) -> int:
        """Return the number of the symbol that a key stands for, or -1 if it has none."""
        return self.places[key][2] if key in self.places else -1

    def pack(self) -> bytes:
        return marshal.dumps((self._rows, self.places, self.holds_tests))

    @classmethod
    def unpack(cls, packed: bytes | None) -> "Outline":
        return cls(*marshal.loads(packed)) if packed else cls([], {}, False)


def lines_word(first: int, last: int) -> str:
    """Return a special word that asks the linker for every reference on these lines."""
    return f"\n{first} {last}"


def lines_in(word: str) -> tuple[int, ...]:
    """The first and last line that a word from `lines_word` stands for; nothing for any other word."""
    return tuple(map(int, word.split())) if word.startswith("\n") else ()
