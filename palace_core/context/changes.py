"""Where to look for a diff: the symbols that it changes, and the code and tests that use them.

Git only says where. What is shown is read from the files as they are now, so it is masked like all else.
"""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from palace_core.context.leads import in_turn, users
from palace_core.context.passages import Cutter
from palace_core.context.records import ChangedFile
from palace_core.context.sources import Lead, Sources
from palace_core.git.ranges import changed_files, diff, resolve
from palace_core.index.records import SourceFile, Symbol
from palace_core.syntax.languages import CODE, language_of
from palace_core.text import decode, split_lines, storable
from palace_core.workspace.roles import is_test, roles_of

_MOST_FILES = 100  # that are read; all are listed
_MOST_FOLLOWED = 12  # symbols whose users are looked up
_AROUND = 4  # lines shown on each side of a change outside any function
_BARE_HUNKS = ("-U0", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/", "--diff-filter=d")
_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)\S* @@.*\n((?:[-+\\].*\n?)*)", re.MULTILINE)


class Changes(NamedTuple):
    files: tuple[ChangedFile, ...] = ()
    leads: Sequence[Lead] = ()
    users: Sequence[Lead] = ()
    tests: Sequence[Lead] = ()


class _Hunk(NamedTuple):
    line: int
    added: list[str]


def changes(sources: Sources, diff_range: str) -> Changes:
    root = sources.workspace.root
    touched = sorted(changed_files(root, diff_range), key=lambda file: _importance(file.path))
    hunks = dict(_parse(diff(root, resolve(root, diff_range), *_BARE_HUNKS)))
    present = [path for path, status, _ in touched if status != "deleted"][:_MOST_FILES]
    files = list(filter(None, map(sources.file, present)))
    places = {file.path: _places(file, hunks.get(file.path, [])) for file in files}
    symbols = {path: [symbol for symbol, _ in found if symbol] for path, found in places.items()}
    tests = [file.path for file in files if file.language in CODE and is_test(file.path)]
    code = [file.path for file in files if file.language in CODE and not is_test(file.path)]
    rest = [file.path for file in files if file.language not in CODE]

    def leads_in(paths: Sequence[str]) -> list[Lead]:
        return in_turn([lead for _, lead in places[path]] for path in paths)

    def listed(path: str, status: str) -> ChangedFile:
        names = dict.fromkeys(symbol.qualified for symbol in symbols.get(path, ()))
        return ChangedFile(storable(path), status, tuple(names))

    followed = in_turn(symbols[path] for path in code)[:_MOST_FOLLOWED]
    uses = users(sources, followed)
    return Changes(
        files=tuple(listed(file.path, file.status) for file in touched),
        leads=leads_in(code or tests or rest),
        users=in_turn(found for found, _ in uses) + (leads_in(rest) if code or tests else []),
        tests=leads_in(tests) + in_turn(found for _, found in uses),
    )


def _importance(path: str) -> tuple[bool, bool]:
    return language_of(path) not in CODE, bool(roles_of(path))


def _parse(patch: bytes) -> Iterator[tuple[str, list[_Hunk]]]:
    for section in patch.split(b"\ndiff --git "):
        header = section.partition(b"\n@@ ")[0]
        if named := re.search(rb'^\+\+\+ ("?)b/(.*?)\1\t?$', header, re.MULTILINE):
            # Git quotes an odd name in the manner of C, which is also Python's.
            name = codecs.decode(named[2], "unicode_escape").encode("latin-1") if named[1] else named[2]
            hunks = [
                _Hunk(int(line), [text[1:] for text in split_lines(decode(body)) if text[:1] == "+"])
                for line, body in _HUNK.findall(section)
            ]
            yield os.fsdecode(name), hunks


def _places(file: SourceFile, hunks: Sequence[_Hunk]) -> list[tuple[Symbol | None, Lead]]:
    """A lead for each symbol that the hunks touch, and for each hunk outside any; the symbols first."""
    lines, cutter = split_lines(file.text), Cutter(file)
    places: dict[Symbol, Lead] = {}
    loose = []
    for hunk in hunks or [_Hunk(1, [])]:
        first = max(1, min(_position(lines, hunk), len(lines)))
        last = first + max(0, len(hunk.added) - 1)
        starts = [s.line_start for s in file.symbols if first < s.line_start <= last]
        written = next((n for n, text in enumerate(hunk.added, first) if text.strip()), first)
        for line in (written, *starts[:_MOST_FILES]):
            lead = Lead(file.path, line, line - _AROUND, last + _AROUND, "changed")
            if around := cutter.around(line):
                places.setdefault(cutter.unit(around), lead)
            else:
                loose.append(lead)
    # A class whose members changed says less than they do, and has far more users.
    owners = {symbol.parent for symbol in places}
    loose += [places.pop(symbol) for symbol in list(places) if symbol.qualified in owners]
    return [*places.items(), *((None, lead) for lead in loose)]


def _position(lines: Sequence[str], hunk: _Hunk) -> int:
    """Where a hunk is today. A range may end at a commit that the file has since moved on from."""
    if hunk.added:
        offset, telling = max(enumerate(hunk.added), key=lambda pair: len(pair[1].strip()))
        if telling.strip() and lines[hunk.line + offset - 1 : hunk.line + offset] != [telling]:
            found = (number - offset for number, text in enumerate(lines, 1) if text == telling)
            return min(found, key=lambda number: abs(number - hunk.line), default=hunk.line)
    return hunk.line
