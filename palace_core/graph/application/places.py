"""The symbols that stand for a definition, a line or a whole file, found from the outline alone."""

from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.syntax.application.facts import Provision, Target

WHOLE_FILE = "file"  # the kind of a symbol that stands for a page, a template or a component

_CONTAINERS = ("module", "namespace", "heading")


def line_symbol(path: str, name: str, kind: str, line: int, last_line: int = 0) -> Symbol:
    """Return a made-up symbol for code that the outline lacks, such as a route with a library's handler."""
    return Symbol(path, name, kind, "", None, line, max(line, last_line))


class Outlines:
    """The symbols of each file, read once."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._symbols: dict[str, tuple[Symbol, ...]] = {}
        self.paths: set[str] = set()  # of the files that were asked about

    def symbols(self, path: str) -> tuple[Symbol, ...]:
        if path not in self._symbols:
            self.paths.add(path)
            self._symbols[path] = self._reader.symbols(path)
        return self._symbols[path]

    def around(self, path: str, line: int) -> list[Symbol]:
        """Return the symbols that contain a line, the innermost first."""
        return [
            symbol for symbol in reversed(self.symbols(path)) if symbol.line_start <= line <= symbol.line_end
        ]

    def holder(self, path: str, line: int) -> Symbol:
        """Return the innermost definition that contains a line, or else the whole file."""
        inner = (symbol for symbol in self.around(path, line) if symbol.kind not in _CONTAINERS)
        return next(inner, None) or self.whole_file(path)

    def whole_file(self, path: str) -> Symbol:
        self.paths.add(path)
        file = self._reader.file(path)
        return line_symbol(path, path.rpartition("/")[2], WHOLE_FILE, 1, file.lines if file else 1)

    def defined(self, path: str, target: Target, name: str, kind: str) -> Symbol:
        """Return the symbol that a target in this file names or, if there is none, a made-up one."""
        if not target.line:
            return self.whole_file(path)
        for symbol in self.around(path, target.line):
            is_same_code = symbol.kind == kind and symbol.line_end - target.last_line in (0, 1)
            if symbol.name == target.text or (is_same_code and not target.text):
                return symbol
        return line_symbol(path, name, kind, target.line, target.last_line)

    def provided(self, path: str, provision: Provision) -> Symbol:
        """Return the symbol that defines a provision's key in its own file, or else a made-up one."""
        family, _, name = provision.key.partition(":")
        if provision.targets and provision.targets[0].kind == "here" and not provision.targets[0].member:
            return self.defined(path, provision.targets[0], name, family)
        # A catalogue has thousands of keys, and few of them are in its outline.
        around = () if family == "text" else self.around(path, provision.line)
        named = (symbol for symbol in around if name.lower() in _names_of(symbol))
        return next(named, None) or line_symbol(path, name, family, provision.line)


def _names_of(symbol: Symbol) -> tuple[str, ...]:
    return symbol.name.lower(), symbol.qualified.lower()
