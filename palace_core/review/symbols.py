"""Comparing two versions of the changed files, symbol by symbol."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from palace_core.index.records import SourceFile, Symbol
from palace_core.review.likeness import likeness, most_alike, words_of
from palace_core.syntax.outline.definition import MINOR_KINDS
from palace_core.text import split_lines

CERTAIN = 0.9  # so alike that a document can be rewritten on the strength of it

_CALLABLE = ("function", "method")
_MOVED = 0.5  # for the same name in another place
_RENAMED = 0.7  # for another name in the same file
_SHORT = 12  # words; anything shorter resembles too much else, and has to be the same to count as renamed
_MOST_CANDIDATES = 200

Lines = list[tuple[int, str]]


class Part:
    """One version of a symbol, with its overloads. Without a symbol, a file's lines outside any."""

    def __init__(self, file: SourceFile, symbol: Symbol | None) -> None:
        self.file = file
        self.symbol = symbol
        self.name = symbol.qualified if symbol else ""
        self.signatures: list[str] = []
        self.lines: Lines = []
        self.own_lines: Lines = []
        """Without those of its members."""

    @cached_property
    def words(self) -> Counter[str]:
        return words_of(
            "\n".join(text for _, text in self.lines), without=self.symbol.name if self.symbol else ""
        )


class Pair(NamedTuple):
    """What a symbol was and what it is. One of them is None if it was added or removed."""

    old: Part | None
    new: Part | None
    displaced: bool = False
    """It moved or was renamed itself, and not just along with its file or its class."""
    likeness: float = 1.0


def text_of(file: SourceFile, symbol: Symbol) -> str:
    return "\n".join(split_lines(file.text)[symbol.line_start - 1 : symbol.line_end])


def compare(versions: Iterable[tuple[SourceFile | None, SourceFile | None]]) -> list[Pair]:
    """Every symbol of these files, changed or not, paired with what it became."""
    pairs: list[Pair] = []
    lost: list[tuple[str, Part]] = []
    fresh: dict[tuple[str, str], Part] = {}
    for before, after in versions:
        old, new = _parts(before), _parts(after)
        path = after.path if after else before.path if before else ""
        pairs += [Pair(part, new[name]) for name, part in old.items() if name in new]
        lost += [(path, part) for name, part in old.items() if name not in new]
        fresh |= {(path, name): part for name, part in new.items() if name not in old}
    return pairs + list(_follow(lost, fresh))


def _parts(file: SourceFile | None) -> dict[str, Part]:
    """By qualified name, outer before inner. Whatever is inside a function belongs to the function."""
    if file is None:
        return {}
    lines = list(enumerate(split_lines(file.text), 1))
    parts = {"": Part(file, None)}
    owners = [parts[""]] * len(lines)
    function_end = 0
    for symbol in file.symbols:
        first, last = symbol.line_start - 1, min(symbol.line_end, len(lines))
        if last > function_end:
            part = parts.setdefault(symbol.qualified, Part(file, symbol))
            part.signatures.append(symbol.signature)
            part.lines += lines[first:last]
            # The line of `enum Door { Ajar, Bolted }` is the enum's, and not its last member's.
            outer = parts.get(symbol.parent or "", parts[""]).symbol
            if not (symbol.kind in MINOR_KINDS and outer and outer.line_start == symbol.line_end):
                owners[first:last] = [part] * (last - first)
            function_end = last if symbol.kind in _CALLABLE else function_end
    for line, owner in zip(lines, owners, strict=True):
        owner.own_lines.append(line)
    return parts


def _follow(lost: Sequence[tuple[str, Part]], fresh: dict[tuple[str, str], Part]) -> Iterator[Pair]:
    """Pair what is only in the old version with what is only in the new. `lost` has each file's new path."""
    by_name: dict[str, list[Part]] = {}
    by_file: dict[str, list[Part]] = {}
    for (path, _), part in fresh.items():
        if part.symbol:
            by_name.setdefault(part.symbol.name, []).append(part)
            by_file.setdefault(path, []).append(part)
    followed: dict[tuple[str, str | None], Pair] = {}

    def best(old: Part, candidates: Sequence[Part], least: float) -> Pair | None:
        free = [new for new in candidates[:_MOST_CANDIDATES] if (new.file.path, new.name) in fresh]
        found = most_alike(((likeness(old.words, new.words), new) for new in free), least)
        return found and Pair(old, found[1], True, found[0])

    for path, old in lost:
        pair = None
        if symbol := old.symbol:
            owner = followed.get((path, symbol.parent))
            if (
                owner
                and owner.new
                and (member := fresh.get((owner.new.file.path, f"{owner.new.name}.{symbol.name}")))
            ):
                pair = Pair(old, member, False, owner.likeness)
            alike = [new for new in by_file.get(path, ()) if new.symbol and new.symbol.kind == symbol.kind]
            pair = pair or best(old, by_name.get(symbol.name, ()), _MOVED)
            pair = pair or best(old, alike, _RENAMED if old.words.total() >= _SHORT else 1.0)
        if pair and pair.new:
            followed[path, old.name] = pair
            del fresh[pair.new.file.path, pair.new.name]
        yield pair or Pair(old, None)
    yield from (Pair(None, new) for new in fresh.values())
