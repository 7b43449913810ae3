"""`Source`: the file that a rule reads, and the ways in which the rule records what it finds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal

from palace_core.syntax.application.facts import (
    Consumption,
    Fact,
    Manifest,
    Position,
    Positioned,
    Provision,
    Request,
    RuledFact,
    Target,
)
from palace_core.syntax.application.markup import Tag, tags_in, without_comments
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, is_known
from palace_core.syntax.expressions.tree import ExpressionTree, Positions
from palace_core.syntax.outline.text import SPACES
from palace_core.syntax.referencing import scoping_of

_LONGEST_URL = 500
_MOST_HANDLERS = 6


class Source:
    """Rules run one after the other on the same `Source`, so that the file is parsed once at most."""

    def __init__(self, path: str, language: str, text: str, manifests: Sequence[Manifest] = ()) -> None:
        self.path, self.language, self.text = path, language, text
        self.facts: list[RuledFact] = []
        self.rule_name = ""  # of the rule that is running
        self.claimed: set[Expression] = set()  # strings that a rule has explained, which fallback rules skip
        self._manifests = manifests  # the nearest first
        self.data = text.encode(errors="replace")  # offsets are into this

    # Reading

    @cached_property
    def code(self) -> ExpressionTree:
        """The file's code. For a component or a template, it is the code that the markup holds."""
        split = scoping_of(self.language).split
        if split is None:
            return ExpressionTree(self.language, self.data, self._positions)
        written_in, code, _ = split(self.language, self.text)
        return ExpressionTree(written_in.name, code, self._positions)

    def embedded(self, language: str, ranges: Iterable[tuple[int, int]]) -> ExpressionTree:
        """Parse the code in some byte ranges of the file as `language`. Each range ends a statement."""
        code = bytearray(self.data.translate(SPACES))
        for start, end in ranges:
            code[start:end] = self.data[start:end]
            if code[end : end + 1] == b" ":
                code[end] = ord(";")
        return ExpressionTree(language, bytes(code), self._positions)

    @cached_property
    def tags(self) -> list[Tag]:
        return list(tags_in(self.data, self._positions))

    def find(
        self, pattern: str, *, in_markup: bool = False
    ) -> Iterator[tuple[str, Position, re.Match[bytes]]]:
        """Yield the first group of each match of a regular expression, its position, and the match.

        With `in_markup`, the comments of HTML and of template languages are skipped.
        """
        for match in re.finditer(pattern.encode(), self._markup if in_markup else self.data):
            group = next((number for number, text in enumerate(match.groups(), 1) if text is not None), 0)
            yield match[group].decode(errors="replace"), self.position(match.start(group)), match

    def position(self, offset: int) -> Position:
        return Position(*self._positions.of(offset))

    def project(self, manifest: str = "*", holding: str = "") -> str | None:
        """Return the nearest folder with a manifest whose name fits a glob and whose text fits a pattern."""
        for found in self._manifests:
            if fnmatchcase(found.name, manifest) and re.search(holding, found.text):
                return found.folder
        return None

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self.data)

    @cached_property
    def _markup(self) -> bytes:
        return without_comments(self.data)

    # Recording

    def add(self, *facts: Fact) -> None:
        self.facts += [(self.rule_name, fact) for fact in facts]

    def claim(self, expression: Expression | None) -> None:
        """Mark the strings in an expression as explained, so that no fallback rule takes them for URLs."""
        pending = [expression] if expression else []
        while pending:
            part = pending.pop()
            if part not in self.claimed:
                self.claimed.add(part)
                pending += (part.resolved, *part.inside("text", "name", "member", "call"))
                pending += part.callee.results if part.callee else ()

    def provides(self, key: str, at: Positioned, *targets: Target, is_secondary: bool = False) -> None:
        """Record that a key, such as `table:pets`, is defined here, by the first target that resolves."""
        if is_known(key):
            self.add(Provision(key, at.line, at.column, targets, is_secondary))

    def consumes(
        self, key: str | Sequence[str], at: Positioned, *, is_certain: bool = True, via: str = ""
    ) -> None:
        """Record a use of a key. Of several keys, the first that has a definition is the one used."""
        if keys := tuple(filter(is_known, [key] if isinstance(key, str) else key)):
            self.add(Consumption(keys, at.line, at.column, is_certain, via))

    def sends(
        self,
        method: str,
        url: Expression | str | None,
        at: Positioned,
        *,
        purpose: Literal["data", "link", "text"] = "data",
        is_certain: bool = True,
    ) -> None:
        """Record a request. `method` is empty if it is not known."""
        if isinstance(url, Expression):
            self.claim(url)
        for text in url.texts if isinstance(url, Expression) else [url or ""]:
            if (
                text.strip(HOLE)
                and len(text) <= _LONGEST_URL
                and not re.search(r"\s", text.partition("?")[0])
            ):
                self.add(Request(text, method.upper(), at.line, at.column, False, purpose, is_certain))

    def sends_to_named(self, method: str, name: str, at: Positioned) -> None:
        """Record a request for a route by its name, as a URL helper makes."""
        if is_known(name):
            self.add(Request(name, method.upper(), at.line, at.column, is_named=True, is_certain=True))


def definition_target(definition: Expression) -> Target:
    """Return the target for a function, class or assignment of this file. It need not have a name."""
    outer = definition.parent
    if not definition.name and outer and outer.form in ("assignment", "pair") and outer.value is definition:
        return Target.defined(outer.name, outer.line, definition.last_line)
    return Target.defined(definition.name, definition.line, definition.last_line)


def handler_targets(expression: Expression | None) -> tuple[Target, ...]:
    """Return the targets that a handler expression may refer to, the likeliest first.

    A call is taken for a wrapper of one of its arguments, as in `cached(list_pets)`, or else for a factory.
    """
    found: list[Target] = []
    pending = [expression] if expression else []
    while pending and len(found) < _MOST_HANDLERS:
        part = pending.pop(0)
        if part.form == "function":
            found.append(definition_target(part))
        elif part.form in ("name", "member"):
            found.append(Target.written(part))
        elif part.form == "call" and part.head:
            wrapped = [part.receiver] if part.name == "bind" and part.receiver else part.arguments[::-1]
            pending[:0] = [*wrapped, part.head]
    return tuple(found)
