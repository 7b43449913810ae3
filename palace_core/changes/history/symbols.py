"""Finding a definition's version before a commit, including which of several overloads it was."""

from palace_core.changes.history.file_history import FileHistory, Parent
from palace_core.changes.matcher import STILL_ALIKE
from palace_core.changes.parsed_file import ParsedFile
from palace_core.changes.similarity import likeness
from palace_core.changes.symbol_diff import FilePair, counterpart
from palace_core.index.records import Symbol
from palace_core.record import replace
from palace_core.syntax.languages import language_of

_MOST_FILES = 300  # of one commit, in which moved code is looked for


def earlier_symbol(history: FileHistory, commit: str | None, symbol: Symbol, parent: Parent) -> Symbol | None:
    """Returns the definition in a parent that became `symbol`, or None if the commit added it."""
    after = history.code.at(commit)
    file = after.readable_file(symbol.path)
    old_file = history.code.at(parent.changed_in).readable_file(parent.path) if parent.path else None
    if file is None:
        return None
    if old_file and symbol.qualified in old_file.named:
        return _overload(file, symbol, old_file, symbol.qualified)
    pairs = _file_pairs(history, commit, symbol.path, parent)
    for version in (file, *_with_one_overload(file, symbol)):
        match = counterpart(version.definitions[symbol.qualified], after, after.at(parent.commit), pairs)
        if match:
            return _overload(file, symbol, match.definition.file, match.definition.qualified)
    return None


def _file_pairs(history: FileHistory, commit: str | None, path: str, parent: Parent) -> list[FilePair]:
    """Returns the files in the symbol's language that a commit changed, each with its later path first."""
    language = language_of(path)
    others = [
        (None if file.status == "deleted" else file.path, None if file.status == "added" else file.path)
        for file in history.touched(parent.commit, commit)
        if file.path not in (path, parent.path) and language_of(file.path) == language
    ]
    return [(path, parent.path), *others[:_MOST_FILES]]


def _with_one_overload(file: ParsedFile, symbol: Symbol) -> list[ParsedFile]:
    """Return a list of one copy of the file without the symbol's other overloads; empty if it has none."""
    overloads = file.named[symbol.qualified]
    symbols = tuple(other for other in file.source.symbols if other == symbol or other not in overloads)
    return [ParsedFile(replace(file.source, symbols=symbols))] if len(overloads) > 1 else []


def _overload(file: ParsedFile, symbol: Symbol, old_file: ParsedFile, old_name: str) -> Symbol | None:
    """Returns the old overload that became `symbol`. None if each of them became another one."""
    news, olds = file.named[symbol.qualified], old_file.named[old_name]
    if len(news) == len(olds) == 1:
        return olds[0]

    def score(pair: tuple[Symbol, Symbol]) -> float:
        new, old = pair
        alike = likeness(file.text(new.line_start, new.line_end), old_file.text(old.line_start, old.line_end))
        same_signature = "".join(new.signature.split()) == "".join(old.signature.split())
        return alike + likeness(new.signature, old.signature) + (STILL_ALIKE if same_signature else 0)

    paired: set[tuple[bool, Symbol]] = set()
    for new, old in sorted(((new, old) for new in news for old in olds), key=score, reverse=True):
        if paired.isdisjoint([(True, new), (False, old)]):
            if new == symbol:
                return old
            paired.update([(True, new), (False, old)])
    return None
