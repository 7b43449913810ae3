"""What became of a symbol that a document names."""

import re
from collections.abc import Iterator
from functools import cache

from palace_core.index.records import Symbol
from palace_core.location import Location
from palace_core.review.docs.documents import ENDINGS
from palace_core.review.docs.evidence import Claim, Evidence
from palace_core.review.docs.history import History, Outcome, Step
from palace_core.review.docs.references import Name, is_code_shaped
from palace_core.review.likeness import likeness, most_alike, words_of
from palace_core.review.symbols import CERTAIN, compare, text_of
from palace_core.review.trees import Tree
from palace_core.syntax.languages import CODE, language_of
from palace_core.workspace.roles import is_test

_MOST_STEPS = 8
_MOST_RENAMES = 4
_MOVED = 0.6
_MOST_USES = 30
_MOST_BASES = 4
# As a key, a field, a string, an alias, or on the left of an assignment.
_BINDING = r"""["'`:]NAME["'`]|(?<![\w$])NAME["']?\??\s*(:|=(?!=))|\bas NAME\b|(?<!:):NAME\b"""
_COMMENT = r"^\s*(#|//|/?\*|--|<!--|\"\"\")"


class Names:
    def __init__(self, tree: Tree, history: History, evidence: Evidence) -> None:
        self._tree = tree
        self._repository = tree.repository
        self._history = history
        self._evidence = evidence
        self._known: dict[str, list[tuple[Step, Symbol]]] = {}
        # A document may name thousands of one file's symbols, so each version of a file is looked at once.
        self._parsed = cache(self._repository.parsed)
        self._symbols = cache(self._symbols_by_name)
        self._counterparts = cache(self._compare)

    def outcome(self, claim: Claim) -> Outcome | None:
        """None if it is still there, or nothing shows that it ever was."""
        text = claim.reference.text
        name = Name.parse(text)
        if text not in self._known:  # many documents have the same names, and reading their past is slow
            self._known[text] = list(self._removals(name))
        for step, old in self._known[text]:
            if self._evidence.predates(claim, step):
                return self._fate(claim, name, old, step)
        return None

    def _removals(self, name: Name) -> Iterator[tuple[Step, Symbol]]:
        """The steps that took away a definition of a name that no longer works, newest first."""
        losses = self._losses(name)
        if not losses or (name.file and not self._tree.ending_with(name.file)):  # then the path is reported
            return
        namesakes = self._tree.definitions(name.bare)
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
                is_setting = bool(name.owners) and self._tree.has_string(".".join([*name.owners, name.bare]))
                if is_setting or self._lives_on(name, old, step, namesakes):
                    return
                yield step, old

    def _losses(self, name: Name) -> list[tuple[Step, str]]:
        """The steps that may have removed the symbol, its owner or its module."""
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
            return [Symbol(**row) for row in kept]
        holds_it = bare in self._repository.text(step.before, path)
        file = self._parsed(step.before, path) if holds_it else None
        found = self._symbols(step.before, path).get(bare, []) if file else []
        if file is None or file.parsed:
            self._repository.memos.put(question, found)
        return found

    def _symbols_by_name(self, commit: str, path: str) -> dict[str, list[Symbol]]:
        """Return a file's symbols at a commit, without those that are local to a function."""
        file = self._parsed(commit, path)
        symbols = file.symbols if file else ()
        functions = {symbol.qualified for symbol in symbols if symbol.kind in ("function", "method")}
        named: dict[str, list[Symbol]] = {}
        for symbol in symbols:
            if symbol.parent not in functions:
                named.setdefault(symbol.name, []).append(symbol)
        return named

    def _compare(
        self, before: str, after: str | None, path: str, new_path: str
    ) -> dict[str, tuple[float, Symbol]]:
        """Return what each symbol of a file became between two commits, and how alike the two are."""
        versions = self._parsed(before, path), self._parsed(after, new_path)
        pairs = compare([versions]) if all(versions) else []
        return {old.name: (alike, new.symbol) for old, new, _, alike in pairs if old and new and new.symbol}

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
        """The lines outside docs and comments that have the name, each with its file's path."""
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
        return any(binding.search(line) or any(one in line for one in strings) for _, line in uses)

    def _is_inherited(self, old: Symbol, namesakes: list[Symbol]) -> bool:
        """Whether a member's owner is still there, and has a base that defines the member."""
        owners = {(symbol.parent or "").rpartition(".")[2] for symbol in namesakes}
        classes = {old.parent.rpartition(".")[2]} if old.parent else set()
        for _ in range(_MOST_BASES):
            heads = [symbol.signature for one in sorted(classes) for symbol in self._tree.definitions(one)]
            classes = set(re.findall(r"\b[A-Z]\w+", " ".join(heads))) - classes
            if classes & owners:
                return True
        return False

    def _is_exported(self, name: Name, old: Symbol) -> bool:
        """Whether the module that a name is written with still has it, by importing it or its class."""
        classes = old.parent.split(".") if old.parent else []
        if classes and not any(one.parent == old.parent for one in self._tree.definitions(name.bare)):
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
            new_path = moved.moves.get(found.path) or found.path
            paired = self._counterparts(moved.before, moved.after, found.path, new_path).get(found.qualified)
            if not paired:
                break
            sure, found = sure and paired[0] >= CERTAIN, paired[1]
            if today := [s for s in self._tree.definitions(found.name) if s.qualified == found.qualified]:
                return self._moved(
                    claim, old, next((s for s in today if s.path == found.path), today[0]), step, sure
                )
            later = [loss for loss, path in self._history.losing_name(found.name) if path == found.path]
            if not later:
                break
            moved = later[0]
        namesakes = self._tree.definitions(name.bare)[:_MOST_STEPS]
        source = self._parsed(step.before, old.path) if namesakes else None
        words = words_of(text_of(source, old) if source else "")
        scored = [
            (likeness(words, words_of(text_of(file, symbol))), symbol)
            for symbol in namesakes
            if (file := self._tree.parsed(symbol.path))
        ]
        best = most_alike(scored, _MOVED)
        return self._moved(claim, old, best[1], step, best[0] >= CERTAIN) if best else Outcome(step)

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
    """False if a name is written with a module, or a variable, that is not in this path."""
    return all(owner[:1].isupper() or owner in path for owner in name.owners)


def _module_of(path: str) -> str:
    """`/auth/tokens` for `auth/tokens.py`, and `/auth` for that package's own file."""
    return re.sub(r"(/(__init__|index|mod|lib))?\.\w+$", "", f"/{path}")
