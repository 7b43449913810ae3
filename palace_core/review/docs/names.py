"""What became of a symbol that a document names."""

import re
from collections.abc import Iterator
from functools import cache

from palace_core.changes.matcher import Matcher, SymbolMatch
from palace_core.changes.parsed_file import SymbolCode
from palace_core.changes.scoring import Original
from palace_core.changes.symbol_diff import FilePair, compare, likely_homes
from palace_core.changes.trees import Tree
from palace_core.git.ranges import Range
from palace_core.index.records import Symbol
from palace_core.location import Location
from palace_core.review.docs.documents import ENDINGS
from palace_core.review.docs.evidence import Claim, EarlierDocs, is_string_in_code
from palace_core.review.docs.history import Outcome, RemovalLog, Step
from palace_core.review.docs.references import Name, is_code_shaped
from palace_core.review.files import changed_in
from palace_core.review.repository import Repository
from palace_core.syntax.languages import CODE, language_of
from palace_core.workspace.roles import is_test

_MOST_STEPS = 8
_MOST_RENAMES = 4
_MOST_FILES = 400  # of one step, in which a moved symbol is looked for
_CERTAIN = 0.85  # so alike that a document can be rewritten on the strength of it
_MOST_USES = 30
_MOST_BASES = 4
# As a key, a field, a string, an alias, or on the left of an assignment.
_BINDING = r"""["'`:]NAME["'`]|(?<![\w$])NAME["']?\??\s*(:|=(?!=))|\bas NAME\b|(?<!:):NAME\b"""
_COMMENT = r"^\s*(#|//|/?\*|--|<!--|\"\"\")"


class NameCheck:
    def __init__(
        self, repository: Repository, tree: Tree, history: RemovalLog, evidence: EarlierDocs
    ) -> None:
        self._tree = tree
        self._repository = repository
        self._code = repository.code
        self._history = history
        self._evidence = evidence
        self._known: dict[str, list[tuple[Step, Symbol]]] = {}
        # A document may name thousands of one file's symbols, so each version of a file is looked at once.
        self._symbols = cache(self._symbols_by_name)
        self._changed = cache(self._changed_code)
        self._counterparts = cache(self._compare)

    def outcome(self, claim: Claim) -> Outcome | None:
        """Return what became of the symbol that a claim names. None if it still exists or never did."""
        text = claim.reference.text
        name = Name.parse(text)
        if text not in self._known:  # many documents have the same names, and reading their past is slow
            self._known[text] = list(self._removals(name))
        for step, old in self._known[text]:
            if self._evidence.predates(claim, step):
                return self._fate(claim, name, old, step)
        return None

    def _removals(self, name: Name) -> Iterator[tuple[Step, Symbol]]:
        """Yield each step that removed a name's definition, newest first; none if the name still works."""
        losses = self._losses(name)
        if not losses:
            return
        if name.file and not self._tree.listing.ending_with(name.file):  # then the path is reported
            return
        namesakes = self._definitions(name.bare)
        if any(map(name.fits, namesakes)):
            return
        # In `client.send_message`, the owner is only a variable.
        loose = not namesakes and not name.file and is_code_shaped(name.bare)
        if not loose:
            losses = [(step, path) for step, path in losses if _may_hold(path, name)]
        if not namesakes and losses and self._is_bound(name, self._uses(name, in_tests=False)):
            return
        for step, path in losses[:_MOST_STEPS]:
            defined = self._defined(step, path, name.bare)
            if old := next(filter(name.fits, defined), defined[0] if defined and loose else None):
                dotted = ".".join([*name.owners, name.bare])
                is_setting = bool(name.owners) and is_string_in_code(self._tree, dotted)
                if is_setting or self._lives_on(name, old, step, namesakes):
                    return
                yield step, old

    def _definitions(self, bare: str) -> list[Symbol]:
        """Return the tree's symbols of this name, sorted by path. A document's headings do not count."""
        symbols = (symbol for symbol in self._tree.definitions(bare) if symbol.kind != "heading")
        return sorted(symbols, key=lambda symbol: symbol.path)

    def _losses(self, name: Name) -> list[tuple[Step, str]]:
        """Return the steps that may have removed the symbol, its owner or its module, with their files."""
        losses = self._history.losing_name(name.bare.rstrip("!?"))
        if name.owners:
            near = [(step, path) for step, path in losses if name.owners[-1] in path]
            losses = near or losses
            losses += self._history.losing_name(name.owners[-1])
            for module in (*name.owners[-2:],):
                losses += self._history.losing_path(f"{module}.py")
        in_code = [(step, path) for step, path in losses if language_of(path) in CODE]
        return sorted(in_code, key=lambda loss: self._history.position(loss[0]))

    def _defined(self, step: Step, path: str, bare: str) -> list[Symbol]:
        """Return the symbols of a name that a file had before a step."""
        question = ("defined", step.before, path, bare)
        if (kept := self._repository.memos.get(question)) is not None:
            return list(kept)
        holds_it = bare in self._repository.text(step.before, path)
        file = self._code.at(step.before).readable_file(path) if holds_it else None
        found = self._symbols(step.before, path).get(bare, []) if file else []
        if file is None or file.source.parsed:
            self._repository.memos.put(question, found)
        return found

    def _symbols_by_name(self, commit: str, path: str) -> dict[str, list[Symbol]]:
        """Return a file's symbols at a commit, without those that are local to a function."""
        file = self._code.at(commit).file(path)
        symbols = file.source.symbols if file else ()
        functions = {symbol.qualified for symbol in symbols if symbol.kind in ("function", "method")}
        named: dict[str, list[Symbol]] = {}
        for symbol in symbols:
            if symbol.parent not in functions:
                named.setdefault(symbol.name, []).append(symbol)
        return named

    def _changed_code(self, before: str, after: str | None) -> tuple[dict[str, str | None], dict[str, str]]:
        """Return the old path and the new text of each source file changed between two commits, by path."""
        files = changed_in(self._repository, Range(before, after), untracked=True)
        kept = [file for file in files if file.status != "deleted" and language_of(file.path) in CODE]
        old_paths = {
            file.path: None if file.status == "added" else file.moved_from or file.path
            for file in kept[:_MOST_FILES]
        }
        return old_paths, self._repository.texts(after, old_paths)

    def _compare(self, before: str, after: str | None, files: tuple[FilePair, ...]) -> dict[str, SymbolMatch]:
        """Return what each symbol of some files became between two commits, by its old place."""
        pairs = compare(self._code.at(before), self._code.at(after), files)
        return {
            old.definition.place: SymbolMatch(new.definition, alike)
            for old, new, _, alike in pairs
            if old and old.definition and new and new.definition
        }

    def _successor(self, step: Step, symbol: Symbol) -> SymbolMatch | None:
        """Return the symbol that this one became in a step, or None. Only likely files are parsed."""
        definition = self._definition(step, symbol)
        if definition is None:
            return None
        old_paths, texts = self._changed(step.before, step.after)
        own = (symbol.path, step.moves.get(symbol.path, symbol.path))
        homes = set(likely_homes(symbol.name, definition.text, texts)) - {own[1]}
        files = (own, *((old_paths[path], path) for path in sorted(homes)))
        return self._counterparts(step.before, step.after, files).get(definition.place)

    def _later_namesake(self, step: Step, symbol: Symbol) -> SymbolMatch | None:
        """Return today's symbol of the same name and nearly the same code, if it came back later."""
        namesakes = self._definitions(symbol.name)[:_MOST_STEPS]
        definition = self._definition(step, symbol) if namesakes else None
        if definition is None:
            return None
        candidates = [
            file.definitions[other.qualified]
            for other in namesakes
            if (file := self._tree.source_of(other.path).readable_file(other.path))
            and other.qualified in file.named
        ]
        matcher = Matcher(self._code.at(step.before), self._code)
        return matcher.successor(Original.of(definition), lambda _: candidates)

    def _definition(self, step: Step, symbol: Symbol) -> SymbolCode | None:
        file = self._code.at(step.before).file(symbol.path)
        return file.definitions.get(symbol.qualified) if file else None

    def _lives_on(self, name: Name, old: Symbol, step: Step, namesakes: list[Symbol]) -> bool:
        """Whether the name still works, though this definition went: it is inherited, imported from
        elsewhere, or defined in a way that the parser does not see.
        """
        if namesakes:
            return self._is_inherited(old, namesakes) or self._is_exported(name, old)
        uses = self._uses(name, in_tests=is_test(old.path))
        if self._is_bound(name, uses):
            return True
        # A caller that was left behind proves nothing. One that was written since shows that the name works.
        in_code = [(path, line) for path, line in uses if language_of(path) in CODE][:_MOST_USES]
        before = self._repository.texts(step.before, {path for path, _ in in_code})
        return any(path not in before or line.strip() not in before[path] for path, line in in_code)

    def _uses(self, name: Name, *, in_tests: bool) -> list[tuple[str, str]]:
        """Return the path and text of each line, outside docs and comments, that has the name."""
        return [
            (path, line)
            for path, line in self._tree.lines_with(name.bare)
            if not path.lower().endswith(ENDINGS)
            and (in_tests or not is_test(path))
            and re.search(rf"(?<![\w$]){re.escape(name.bare)}(?![\w$])", line)
            and not re.match(_COMMENT, line)
        ]

    @staticmethod
    def _is_bound(name: Name, uses: list[tuple[str, str]]) -> bool:
        binding = re.compile(_BINDING.replace("NAME", re.escape(name.bare)))
        # A method of a protocol is written whole, as a string.
        strings = [f"{quote}{'.'.join([*name.owners, name.bare])}{quote}" for quote in "\"'"]
        return any(binding.search(line) or any(string in line for string in strings) for _, line in uses)

    def _is_inherited(self, old: Symbol, namesakes: list[Symbol]) -> bool:
        """Whether a member's owner is still there, and has a base that defines the member."""
        owners = {(symbol.parent or "").rpartition(".")[2] for symbol in namesakes}
        classes = {old.parent.rpartition(".")[2]} if old.parent else set()
        for _ in range(_MOST_BASES):
            heads = [symbol.signature for base in sorted(classes) for symbol in self._definitions(base)]
            classes = set(re.findall(r"\b[A-Z]\w+", " ".join(heads))) - classes
            if classes & owners:
                return True
        return False

    def _is_exported(self, name: Name, old: Symbol) -> bool:
        """Whether the module in a qualified name still offers the name, by importing it or its class."""
        classes = old.parent.split(".") if old.parent else []
        if classes and not any(other.parent == old.parent for other in self._definitions(name.bare)):
            return False
        modules = [owner for owner in name.owners if owner not in classes]
        module = f"/{modules[-1]}" if modules else None
        return any(
            f"/{path}".endswith(f"/{name.file}")
            if name.file
            else module and _module_of(path).endswith(module)
            for path, line in self._tree.lines_with(classes[0] if classes else name.bare)
            if not name.file or re.match(r"\s*(export|pub use)\b", line)
        )

    def _fate(self, claim: Claim, name: Name, old: Symbol, step: Step) -> Outcome:
        found, sure = old, True
        moved = step
        for _ in range(_MOST_RENAMES):
            match = self._successor(moved, found)
            if match is None:
                break
            sure, found = sure and match.alike >= _CERTAIN, match.definition.symbol
            if today := [s for s in self._definitions(found.name) if s.qualified == found.qualified]:
                return self._moved(
                    claim, old, next((s for s in today if s.path == found.path), today[0]), step, sure
                )
            later = [loss for loss, path in self._history.losing_name(found.name) if path == found.path]
            if not later:
                break
            moved = later[0]
        if match := self._later_namesake(step, old):
            return self._moved(claim, old, match.definition.symbol, step, match.alike >= _CERTAIN)
        return Outcome(step)

    @staticmethod
    def _moved(claim: Claim, old: Symbol, new: Symbol, step: Step, sure: bool) -> Outcome:
        text, name = claim.reference.text, Name.parse(claim.reference.text)
        renamed = dict(zip(old.qualified.split(".")[::-1], new.qualified.split(".")[::-1], strict=False))
        head = text[: text.index(name.file) + len(name.file)] if name.file else ""
        rest = re.sub(r"[\w$]+[!?]?", lambda part: renamed.get(part[0], part[0]), text[len(head) :])
        rewritten = (new.path if head and new.path != old.path else head) + rest
        if old.path != new.path and not head:
            modules = [_module_of(symbol.path).split("/")[1:] for symbol in (old, new)]
            written = [owner for owner in name.owners if owner in modules[0]]
            if written and modules[0][-len(written) :] == written:
                kept = len(modules[0]) - len(written)
                if modules[0][:kept] == modules[1][:kept]:
                    rewritten = rewritten.replace(".".join(written), ".".join(modules[1][kept:]), 1)
        fits = Name.parse(rewritten).fits(new) or not name.fits(old)
        return Outcome(
            step,
            str(Location(new.path, new.qualified)),
            rewritten if sure and fits and rewritten != text else None,
        )


def _may_hold(path: str, name: Name) -> bool:
    """Whether a file could define a name: its path has each lower-case qualifier of the name."""
    return all(owner[:1].isupper() or owner in path for owner in name.owners)


def _module_of(path: str) -> str:
    """Return a file's module path: `/auth/tokens` for `auth/tokens.py`, `/auth` for `auth/__init__.py`."""
    return re.sub(r"(/(__init__|index|mod|lib))?\.\w+$", "", f"/{path}")
