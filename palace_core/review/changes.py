"""What a range did to each symbol, with the lines that it changed."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from palace_core.changes.symbol_diff import FilePair, NumberedLines, Pair, Part, compare
from palace_core.git.ranges import Range, TouchedFile
from palace_core.location import Location
from palace_core.record import replace
from palace_core.review.records import ChangedSymbol
from palace_core.review.repository import Repository
from palace_core.syntax.languages import CODE
from palace_core.text import plural, shorten

_MOST_DIFF_LINES = 60
_WIDTH = 300
_MOST_COMPARISONS = 4_000_000  # of one line with another; past that, all between the equal ends is replaced
_CALLED = ("function", "method", "class", "struct", "interface", "trait")


def changed_symbols(repository: Repository, span: Range, files: Sequence[TouchedFile]) -> list[ChangedSymbol]:
    """Return the symbols that a range changed, unordered. An added or removed class covers its members.

    The top-level symbols of a renamed file come too, as `moved` with no lines, since imports may have broken.
    """
    before, after = repository.code.at(span.base), repository.code.at(span.head)
    pairs = compare(before, after, _file_pairs(repository, span, files))
    whole = {_key(pair) for pair in pairs if _is_whole(pair)}
    found = [(pair, change) for pair in pairs if (change := _change(pair, whole))]
    edited = [pair for pair, change in found if change.change in ("modified", "signature")]
    cosmetic = _cosmetic(repository, edited)
    return [replace(change, change="cosmetic") if pair in cosmetic else change for pair, change in found]


def _file_pairs(repository: Repository, span: Range, files: Sequence[TouchedFile]) -> Iterator[FilePair]:
    """Yields each file's old and new path, and reports progress as they are taken."""
    repository.texts(span.base, [file.moved_from or file.path for file in files])  # one call to git for all
    if span.head:
        repository.texts(span.head, [file.path for file in files])
    for done, file in enumerate(files):
        repository.may_go_on("Comparing files", done, len(files))
        old_path = None if file.status == "added" else file.moved_from or file.path
        yield old_path, None if file.status == "deleted" else file.path


def _part(pair: Pair) -> Part:
    part = pair.new or pair.old
    assert part is not None
    return part


def _key(pair: Pair, name: str | None = None) -> tuple[bool, str, str]:
    return pair.new is None, _part(pair).file.path, name or _part(pair).name


def _is_whole(pair: Pair) -> bool:
    """Whether a symbol was added or removed outright, and is not a namespace."""
    symbol = _part(pair).symbol
    return not (pair.old and pair.new) and symbol is not None and symbol.kind != "module"


def _change(pair: Pair, whole: set[tuple[bool, str, str]]) -> ChangedSymbol | None:
    old, new, part = pair.old, pair.new, _part(pair)
    symbol = part.symbol
    if symbol and symbol.parent and not (old and new) and _key(pair, symbol.parent) in whole:
        return None
    before, after = (
        [] if side is None else side.lines if _is_whole(pair) else side.own_lines for side in (old, new)
    )
    lines, first = _hunks(before, after)
    signatures = ["; ".join(dict.fromkeys(side.signatures)) if side else "" for side in (old, new)]
    moved_from = None
    if not (old and new):
        change = "added" if new else "removed"
    elif pair.displaced or (old.file.path != new.file.path and symbol and not symbol.parent):
        change = "renamed" if old.symbol and symbol and old.symbol.name != symbol.name else "moved"
        moved_from = str(Location(old.file.path, old.name))
    elif symbol and symbol.kind in _CALLED and _squeezed(signatures[0]) != _squeezed(signatures[1]):
        change = "signature"
    else:
        change = "modified"
    if not (lines or moved_from):
        return None
    signs = [line[0] for line in lines]
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = [f"… {plural(len(lines) - _MOST_DIFF_LINES, 'more line')}"]
    return ChangedSymbol(
        path=part.file.path,
        name=part.name,
        kind=symbol.kind if symbol else "file",
        change=change,
        line=first or (symbol.line_start if symbol else 1),
        signature=shorten(signatures[1], _WIDTH),
        old_signature=shorten(signatures[0], _WIDTH),
        moved_from=moved_from,
        added=signs.count("+"),
        removed=signs.count("-"),
        diff="\n".join(line if len(line) <= _WIDTH else f"{line[:_WIDTH]}…" for line in lines),
    )


def _squeezed(signature: str) -> str:
    return "".join(signature.split()).replace(",)", ")")


def _hunks(before: NumberedLines, after: NumberedLines) -> tuple[list[str], int]:
    """Return a diff's lines, without context or blank lines, and the number of the first changed line."""
    before, after = ([line for line in lines if line[1].strip()] for lines in (before, after))
    lines: list[str] = []
    first = 0
    for old_from, old_to, new_from, new_to in _differences(*([t for _, t in x] for x in (before, after))):
        old_line, new_line = _number(before, old_from), _number(after, new_from)
        first = first or new_line or old_line
        lines.append(f"@@ -{old_line},{old_to - old_from} +{new_line},{new_to - new_from} @@")
        lines += [f"-{text}" for _, text in before[old_from:old_to]]
        lines += [f"+{text}" for _, text in after[new_from:new_to]]
    return lines, first


def _number(lines: NumberedLines, index: int) -> int:
    return lines[min(index, len(lines) - 1)][0] if lines else 0


def _differences(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    """Return the start and end of each differing stretch, in the old lines and in the new."""
    if old == new:
        return []
    shorter = min(len(old), len(new))
    start = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    end = next((at for at in range(shorter - start) if old[-1 - at] != new[-1 - at]), shorter - start)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if len(old) * len(new) > _MOST_COMPARISONS:
        return [(start, start + len(old), start, start + len(new))]
    return [
        (start + old_from, start + old_to, start + new_from, start + new_to)
        for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def _cosmetic(repository: Repository, pairs: Sequence[Pair]) -> set[Pair]:
    """Return the pairs whose two versions differ only in formatting and comments."""
    in_code = [pair for pair in pairs if _part(pair).symbol and _part(pair).file.source.language in CODE]
    prints = repository.index.fingerprints(
        [
            (part.file.source.language, "\n".join(text for _, text in part.lines), None)
            for pair in in_code
            for part in (pair.old, pair.new)
            if part
        ]
    )
    return {
        pair for pair, old, new in zip(in_code, prints[::2], prints[1::2], strict=True) if old and old == new
    }
