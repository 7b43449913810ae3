"""Comparing two versions of some files, symbol by symbol."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from palace_core.changes.matcher import FILES_SEARCHED, MOST_NAMESAKES, Matcher, SymbolMatch
from palace_core.changes.parsed_file import ParsedFile, SymbolCode
from palace_core.changes.scoring import Original, code_likeness
from palace_core.changes.trees import Tree, most_like
from palace_core.record import replace
from palace_core.syntax.outline.definition import MINOR_KINDS

_CALLABLE = ("function", "method")
_MOST_CANDIDATES = 30  # from a symbol's own file, and as many again that share its rare words
_COMMON_WORD = 50  # a word that more new symbols have says nothing about which of them to try

NumberedLines = list[tuple[int, str]]
"""Lines of a file, each with its number."""

FilePair = tuple[str | None, str | None]
"""A file's path before and after. One of them is None if the file was added or deleted."""


class Part:
    """The code of one symbol and its overloads, in one version of a file.

    If `definition` is None, it is instead the lines of that file which belong to no symbol.
    """

    def __init__(self, file: ParsedFile, definition: SymbolCode | None) -> None:
        self.file = file
        self.definition = definition
        self.symbol = definition.symbol if definition else None
        self.name = definition.qualified if definition else ""
        self.signatures: list[str] = []
        self.lines: NumberedLines = []
        self.own_lines: NumberedLines = []
        """Its lines without those of its members."""


class Pair(NamedTuple):
    """A symbol's old and new version. One of them is None if the symbol was added or removed."""

    old: Part | None
    new: Part | None
    displaced: bool = False
    """It moved or was renamed itself, and not just along with its file or its class."""
    alike: float = 1.0
    """For a symbol that moved or was renamed, how alike its code is; see `SymbolMatch`."""


def compare(before: Tree, after: Tree, files: Iterable[FilePair]) -> list[Pair]:
    """Returns every symbol of these files, changed or not, paired with what it became.

    A file that one of the trees does not read is left out, since its symbols did not come or go.
    """
    pairs: list[Pair] = []
    lost: list[Part] = []
    added: list[Part] = []
    old_paths = []
    for old_path, new_path in files:
        old_file = before.readable_file(old_path) if old_path else None
        new_file = after.readable_file(new_path) if new_path else None
        if (old_path and not old_file) or (new_path and not new_file):
            continue
        if old_file and new_file and not (old_file.source.parsed and new_file.source.parsed):
            old_file, new_file = (
                ParsedFile(replace(file.source, symbols=())) for file in (old_file, new_file)
            )
        old, new = _parts(old_file), _parts(new_file)
        pairs += [Pair(part, new[name]) for name, part in old.items() if name in new]
        lost += [part for name, part in old.items() if name not in new]
        added += [part for name, part in new.items() if name not in old]
        if old_path and not old.keys() <= new.keys():
            old_paths.append(old_path)
    return pairs + list(_matched(Matcher(before, after, old_paths), lost, added))


def counterpart(
    definition: SymbolCode, source: Tree, target: Tree, files: Sequence[FilePair]
) -> SymbolMatch | None:
    """Return the symbol in `target`, an earlier or later tree, that matches one of `source`, or None.

    `files` are those that differ between the two, each with its path in `source` first. Only the files that
    may hold the symbol are parsed, so this is cheap enough to call for commit after commit.
    """
    original = Original.of(definition)
    own_path = dict(files).get(definition.path, definition.path)
    own_file = target.file(own_path) if own_path else None
    if own_file and (kept := own_file.definitions.get(definition.qualified)):
        is_same = target.parser.same(own_file.source.language, definition.text, kept.text)
        return SymbolMatch(kept, 1, True) if is_same else SymbolMatch(kept, code_likeness(original, kept))
    texts = target.texts(path for _, path in files if path)

    def search(wanted: Original) -> list[SymbolCode]:
        paths = filter(None, [own_path, *likely_homes(wanted.name, wanted.text, texts)])
        searched = filter(None, map(target.file, dict.fromkeys(paths)))
        return [candidate for file in searched for candidate in file.definitions.values()]

    return Matcher(source, target, [path for path, _ in files if path]).successor(original, search)


def likely_homes(name: str, text: str, texts: dict[str, str]) -> list[str]:
    """Returns the few paths among `texts` to which a symbol with this name and code may have gone."""
    naming = {path: other for path, other in texts.items() if name in other}
    return [path for among in (texts, naming) for path in most_like(text, among, FILES_SEARCHED)]


def _parts(file: ParsedFile | None) -> dict[str, Part]:
    """Returns a file's parts by qualified name, outer before inner. A function includes all that is in it."""
    if file is None:
        return {}
    lines = list(enumerate(file.lines, 1))
    parts = {"": Part(file, None)}
    owners = [parts[""]] * len(lines)
    function_end = 0
    for symbol in file.source.symbols:
        first, last = symbol.line_start - 1, min(symbol.line_end, len(lines))
        if last > function_end:
            part = parts.setdefault(symbol.qualified, Part(file, file.definitions[symbol.qualified]))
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


def _matched(matcher: Matcher, lost: list[Part], added: list[Part]) -> Iterator[Pair]:
    """Pairs the parts that only the old files have with those that only the new files have."""
    new_parts = {part.definition.place: part for part in added if part.definition}
    new_symbols = _NewSymbols([part.definition for part in added if part.definition] if lost else [])
    became: dict[tuple[str, str | None], Part] = {}
    for old in lost:
        match = None
        if old.definition and new_parts:
            match = matcher.successor(Original.of(old.definition), new_symbols.like)
        new = new_parts.get(match.definition.place) if match else None
        if not (match and new and new.symbol and old.symbol):
            yield Pair(old, None)
            continue
        became[old.file.path, old.name] = new
        owner = became.get((old.file.path, old.symbol.parent))
        came_along = owner and owner.file is new.file and new.name == f"{owner.name}.{old.symbol.name}"
        yield Pair(old, new, not came_along, match.alike)
    successors = set(became.values())
    yield from (Pair(None, part) for part in added if part not in successors)


class _NewSymbols:
    """The added symbols, indexed so that each lost symbol is compared with a bounded number of them."""

    def __init__(self, definitions: Iterable[SymbolCode]) -> None:
        self._by_name: dict[str, list[SymbolCode]] = defaultdict(list)
        self._by_path: dict[str, list[SymbolCode]] = defaultdict(list)
        self._by_word: dict[str, list[SymbolCode]] = defaultdict(list)
        for definition in definitions:
            self._by_name[definition.name].append(definition)
            self._by_path[definition.path].append(definition)
            for word in definition.word_counts:
                self._by_word[word].append(definition)

    def like(self, original: Original) -> list[SymbolCode]:
        """Returns the symbols with the original's name, those in its file, and those with its rare words."""
        shared: Counter[SymbolCode] = Counter()
        for word in original.word_counts:
            if 0 < len(holders := self._by_word.get(word, ())) <= _COMMON_WORD:
                shared.update(dict.fromkeys(holders, 1000 // len(holders)))
        namesakes = self._by_name.get(original.name, [])
        if len(namesakes) > MOST_NAMESAKES:
            namesakes = [other for other in namesakes if other.qualified == original.qualified]
        found = namesakes[:MOST_NAMESAKES] + self._by_path.get(original.path, [])[:_MOST_CANDIDATES]
        return list(dict.fromkeys(found + [other for other, _ in shared.most_common(_MOST_CANDIDATES)]))
