"""The explained fixes that a change takes away.

A fix is undone when the words and operators that it brought are no longer in the changed files, or when a
line that it replaced comes back. Code that is moved, reformatted or edited around them gives no warning.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from palace_core.changes.history.blame import Origin, blame
from palace_core.changes.history.file_history import FileHistory
from palace_core.changes.history.line_map import FileVersion, LineMap, content_of
from palace_core.git.process import GitError
from palace_core.git.ranges import Range
from palace_core.reason import UndoneFix
from palace_core.reasons.by_place import ReasonFinder
from palace_core.reasons.tokens import Tokens, brought_by, tokens_of
from palace_core.review.records import ChangedFile
from palace_core.syntax.languages import PROSE, language_of
from palace_core.text import plural, shorten
from palace_core.workspace.roles import TOOLING, roles_of

_MOST_FILES = 60
_MOST = 0.6
_LARGE_PART = 0.3  # of the tokens that a fix brought to a file
_STATEMENT = 4  # tokens; lines with as many count on their own, if nothing takes their place


def undone_fixes(finder: ReasonFinder, span: Range, files: Sequence[ChangedFile]) -> list[UndoneFix]:
    """Returns a warning for each explained fix that the changes to these files take away."""
    history = finder.history
    if history is None:
        return []
    code = [file for file in files if _is_product_code(file.path)]
    found: dict[str | None, UndoneFix] = {}
    try:
        elsewhere = _added_tokens(history, span, code)
        edited = [file for file in code if file.status != "added"]
        if len(edited) > _MOST_FILES:
            total = plural(len(edited), "file")
            history.gaps[f"Undone fixes were looked for in only {_MOST_FILES} of {total}."] = None
        for file in edited[:_MOST_FILES]:
            for warning in _in_file(finder, history, span, file, elsewhere):
                found.setdefault(warning.reason.commit, warning)
    except GitError as error:
        history.note_failure(error)
    return list(found.values())


def _is_product_code(path: str) -> bool:
    return roles_of(path) <= {TOOLING} and language_of(path) not in PROSE


def _versions(history: FileHistory, span: Range, file: ChangedFile) -> tuple[FileVersion, FileVersion]:
    old = None if file.status == "added" else history.version(span.base, file.moved_from or file.path)
    new = None if file.status == "deleted" else history.version(span.head, file.path)
    return old or FileVersion(b""), new or FileVersion(b"")


def _added_tokens(history: FileHistory, span: Range, files: Sequence[ChangedFile]) -> dict[str, Tokens]:
    """Returns, for each file, the tokens of the lines that the change added to it."""
    added = {}
    for file in files[: 5 * _MOST_FILES]:
        old, new = _versions(history, span, file)
        added[file.path] = tokens_of(
            (Counter(new.text.split(b"\n")) - Counter(old.text.split(b"\n"))).elements()
        )
    return added


def _in_file(
    finder: ReasonFinder, history: FileHistory, span: Range, file: ChangedFile, added: dict[str, Tokens]
) -> Iterator[UndoneFix]:
    old, new = _versions(history, span, file)
    old_lines, new_lines, line_map = old.text.split(b"\n"), new.text.split(b"\n"), LineMap(old, new)
    lost = [
        line
        for line in range(1, len(old.keys) + 1)
        if not line_map.find(line) and tokens_of([old_lines[line - 1]])
    ]
    old_path = file.moved_from or file.path
    origins = blame(history, old_path, lost, span.base)
    by_commit: dict[str, dict[int, Origin]] = defaultdict(dict)
    for line in lost:
        for origin in origins[line]:
            by_commit[origin.commit][line] = origin
    for commit, message in finder.messages(by_commit).items():
        if not (message.mark and message.explains):
            continue
        lines = by_commit[commit]
        origin = next(iter(lines.values()))
        brought = brought_by(history, origin)
        taken = tokens_of(old_lines[line - 1] for line in lines)
        in_place = {other for line in lines for other in line_map.replacement(line)}
        gone = (taken & brought) - tokens_of(new_lines[line - 1] for line in in_place)
        if not gone or any(_has_most(tokens, gone) and _has_most(tokens, taken) for tokens in added.values()):
            continue
        is_removed = _has_most(gone, taken & brought) and (
            gone.total() >= _LARGE_PART * brought.total() or (not in_place and gone.total() >= _STATEMENT)
        )
        if not (is_removed or _restores(history, origin, {new.keys[line - 1] for line in in_place})):
            continue
        shown = history.code.at(span.base).readable_file(old_path)
        its_origins = {line: [origin] for line, origin in lines.items()}
        for reason, *_ in finder.of_commits(shown, its_origins) if shown else ():
            line = max(lines, key=lambda line: (tokens_of([old_lines[line - 1]]) & gone).total())
            now = max(1, min(line_map.replacement(line).start, len(new.keys)))
            yield UndoneFix(file.path, now, shorten(shown.text(line, line) if shown else "", 200), reason)


def _restores(history: FileHistory, origin: Origin, keys: set[bytes]) -> bool:
    """Whether any line with these keys is one that a commit had replaced."""
    before, after = history.before_and_after(origin.commit, origin.path)
    replaced = set(before.keys).difference(after.keys) if before and after else set()
    return any(map(content_of, replaced & keys))


def _has_most(tokens: Tokens, wanted: Tokens) -> bool:
    return (tokens & wanted).total() >= _MOST * wanted.total()
