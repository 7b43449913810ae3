"""Which files refer to which, for the map of the rooms."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.records import Edge
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.usage import IMPORT_OR_EXPORT
from palace_core.graph.resolve.values import Module, Resolution
from palace_core.index.reader import FileRow
from palace_core.syntax.references.facts import Kind, Op
from palace_core.syntax.referencing import scoping_of
from palace_core.workspace.roles import roles_of

MOST_BYTES = 8_000_000  # of source

_LARGEST_FILE = 300_000  # bytes; a larger one is nearly always generated or bundled
_NOT_WRITTEN_HERE = ("generated", "vendored", "old_version", "translation")


def sample(code: Codebase) -> tuple[list[FileRow], int]:
    """The files to read, and how many there are in all. The project's own code comes before its tests."""
    rows = [
        row
        for row in code.reader.each_file()
        if scoping_of(row.language).queries
        and row.kind not in _NOT_WRITTEN_HERE
        and row.size <= _LARGEST_FILE
    ]
    kept: list[FileRow] = []
    size = 0
    for is_other in (False, True):
        # One file of each folder in turn, so that a cut leaves every part of the tree in the picture.
        folders = defaultdict(list)
        for row in rows:
            if bool(roles_of(row.path)) == is_other:
                folders[row.path.rpartition("/")[0]].append(row)
        spread = sorted(folders, key=lambda folder: (folder.count("/"), folder))
        for row in (row for turn in zip_longest(*(folders[one] for one in spread)) for row in turn if row):
            size += row.size
            if size > MOST_BYTES:
                return kept, len(rows)
            kept.append(row)
    return kept, len(rows)


def outgoing(resolver: Resolver, file: CodeFile) -> Iterator[tuple[int, str, Declaration | None]]:
    """Each reference to another file: its term, that file, and what it declares unless all is meant."""
    own = {binding.name for binding in file.bindings if binding.kind not in IMPORT_OR_EXPORT}
    spellings: dict[int, tuple[str, ...]] = {}
    meanings: dict[tuple[str, ...], Resolution] = {}
    for index in file.facts.references():
        term = file.term(index)
        # Only names from elsewhere, and paths that start with one. The members of local values are costly to
        # resolve, and seldom lead to a file that nothing else does.
        if term.op == Op.MODULE:
            spellings[index] = ("", term.name)
        elif term.op == Op.NAME and term.name not in own:
            spellings[index] = (term.name,)
        elif term.op == Op.MEMBER and term.of in spellings:
            spellings[index] = (*spellings[term.of], term.name)
        else:
            continue
        if spellings[index] not in meanings:
            meanings[spellings[index]] = resolver.resolve(file, index)
        resolution = meanings[spellings[index]]
        found = resolution.declarations
        if resolution.guessed and len({one.file for one in found}) > 1:
            continue
        if found and found[0].file is not file and found[0].binding.kind != Kind.NAMESPACE:
            yield index, found[0].file.path, found[0]
        elif not found and (term.op == Op.MODULE or index in file.imported):
            modules = [
                one.file for one in resolution.values if isinstance(one, Module) and one.file is not file
            ]
            yield from ((index, module.path, None) for module in modules)


def edges(code: Codebase, resolver: Resolver, rows: list[FileRow]) -> list[Edge]:
    """An edge for each pair of files, in order."""
    counts: defaultdict[tuple[str, str], Counter[Declaration | None]] = defaultdict(Counter)
    for done, file in enumerate(code.load(rows), 1):
        code.report("Resolving references", done, len(rows))
        for _, path, declaration in outgoing(resolver, file):
            counts[file.path, path][declaration] += 1
    names = {one: code.symbol_of(one) for count in counts.values() for one in count if one}
    found = []
    for (source, target), count in sorted(counts.items()):
        named: Counter[str] = Counter()
        for declaration, times in count.items():
            if symbol := declaration and names[declaration]:
                named[symbol.qualified] += times
        ranked = sorted(named.items(), key=lambda pair: (-pair[1], pair[0]))
        found.append(Edge(source, target, count.total(), tuple(ranked)))
    return found
