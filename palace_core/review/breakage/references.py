"""Finding the references that an edit broke, by resolving each of them before the edit and after it."""

import re
from collections.abc import Iterator, Sequence

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.guesses.guessing import Guesser
from palace_core.graph.records import CALL, IMPORT, LIKELY, RESOLVED, Use
from palace_core.graph.resolve.hierarchy import Hierarchy
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.values import Module
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import ANY_NUMBER, FUNCTIONS, Kind, Op, Term

_LONGEST_CALL = 40  # lines
_Spot = tuple[str, int]  # a line's text and a column, which stay the same when lines above them change


class BrokenReferences:
    """Compares references in the code `before` and `after` some edits. No stored edge is read."""

    def __init__(self, before: Codebase, after: Codebase) -> None:
        self._before, self._after = before, after
        self._old, self._new = Resolver(before), Resolver(after)
        self._hierarchy = Hierarchy(before, self._old)

    def take_the_same(self, symbol: Symbol, successors: Sequence[Symbol]) -> bool:
        """Whether a function's new versions accept every call that its old version accepted."""
        old, new = self._before.declarations_of(symbol), self._declarations(successors)
        ranges = [(version.inner.fewest, version.inner.most) for version in new if version.inner]
        return _parameters(old) <= _parameters(new) and all(
            any(fewest <= version.inner.fewest and version.inner.most <= most for fewest, most in ranges)
            for version in old
            if version.inner
        )

    def to_symbol(self, symbol: Symbol, word: str, path: str) -> Iterator[Use]:
        """Yield a file's references that used to resolve to a symbol, and now fail or no longer fit it.

        `word` is how they spell it: its name or, for a constructor, its class's.
        """
        old_file, new_file = self._before.file(path), self._after.file(path)
        declared = self._before.declarations_of(symbol)
        if not (old_file and new_file and declared):
            return
        guesser = Guesser(self._before, self._old, self._hierarchy, old_file)
        worked: dict[_Spot, str] = {}
        for index in old_file.facts.named(word):
            term, resolution = old_file.term(index), self._old.resolve(old_file, index)
            targets = [*resolution.declarations, *self._old.implied(old_file, index)]
            # A field's name is too often also that of some other object's.
            is_guessed = not targets and symbol.kind in ("function", "method")
            guesses = guesser.guess(index, resolution) if is_guessed else []
            meant = [target for target in declared if target in targets or [target] == guesses]
            if any(_takes(target, term) for target in meant):
                worked[_spot(self._before, path, term)] = (
                    LIKELY if guesses or resolution.guessed else RESOLVED
                )
        for index in new_file.facts.named(word) if worked else ():
            certainty = worked.get(_spot(self._after, path, new_file.term(index)))
            if certainty and self._is_broken(new_file, index, symbol, declared, certainty):
                yield self._use(new_file, index, certainty)

    def to_file(self, deleted: str, path: str) -> Iterator[Use]:
        """Yield the imports in a file that led to a deleted file, and now lead to no other."""
        old_file, new_file = self._before.file(path), self._after.file(path)
        if not (old_file and new_file):
            return
        names = {
            old_file.term(index).name
            for index in old_file.facts.with_op(Op.MODULE)
            if deleted in _modules(self._old, old_file, index)
        }
        for index in new_file.facts.with_op(Op.MODULE):
            if new_file.term(index).name in names and not _modules(self._new, new_file, index):
                yield self._use(new_file, index, RESOLVED)

    def _is_broken(
        self, file: CodeFile, index: int, symbol: Symbol, declared: Sequence[Declaration], certainty: str
    ) -> bool:
        term, targets = file.term(index), self._new.resolve(file, index).declarations
        if targets and term.name != symbol.name:  # the class is still there, so its constructors decide
            constructors = [
                other for other in self._after.symbols(symbol.path) if other.qualified == symbol.qualified
            ]
            targets = self._new.implied(file, index) or self._declarations(constructors)
            if not targets:
                return False
        elif not targets and certainty == LIKELY:  # any definition of the name may be the one that is meant
            targets = self._declarations(self._after.definitions(symbol.name, file.scoping.family))
        if any(_takes(target, term) for target in targets):
            lost = _parameters(declared) - _parameters(targets)
            takes_any = any(target.inner and target.inner.most == ANY_NUMBER for target in targets)
            return bool(lost) and not takes_any and not lost.isdisjoint(self._keywords(file, term))
        return True

    def _declarations(self, symbols: Sequence[Symbol]) -> list[Declaration]:
        return [declaration for symbol in symbols for declaration in self._after.declarations_of(symbol)]

    def _keywords(self, file: CodeFile, term: Term) -> list[str]:
        """Return the names of a call's keyword arguments, which the facts do not keep."""
        lines = self._after.lines(file.path)[term.line - 1 : term.line + _LONGEST_CALL]
        text = "\n".join(lines)[term.column - 1 + len(term.name) :]
        outer, depth = [], 0
        for token in re.findall(r"""(?s)"[^"\n]*"|'[^'\n]*'|\w+|.""", text) if text[:1] == "(" else ():
            depth += (token in "([{") - (token in ")]}")
            if not depth:
                break
            outer.append(token if depth == 1 and token[0] not in "\"'" else " ")
        return re.findall(r"[(,]\s*(\w+)\s*(?:=(?![=>])|:(?!:))", "".join(outer))

    def _use(self, file: CodeFile, index: int, certainty: str) -> Use:
        term = file.term(index)
        around = self._after.around(file.path, term.line)
        via = IMPORT if index in file.imported or term.op == Op.MODULE else CALL
        text = _spot(self._after, file.path, term)[0].strip()
        holder = around[-1].qualified if around else None
        return Use(file.path, term.line, holder, text, certainty, term.column, via)


def _spot(code: Codebase, path: str, term: Term) -> _Spot:
    return "".join(code.lines(path)[term.line - 1 : term.line]), term.column


def _takes(target: Declaration, term: Term) -> bool:
    """Whether a definition accepts a call's number of arguments. True if the language cannot tell."""
    function, scoping = target.inner, target.file.scoping
    is_counted = (scoping.checks_arity or scoping.counts_parameters) and 0 <= term.arity < ANY_NUMBER
    if not (is_counted and function and function.kind in FUNCTIONS):
        return True
    is_property = function.kind == Kind.GETTER and not function.most and scoping.checks_arity
    return is_property or function.fewest <= term.arity <= function.most


def _parameters(functions: Sequence[Declaration]) -> set[str]:
    return {
        parameter.binding.name.lstrip("$")
        for function in functions
        if function.inner
        for parameter in function.file.within(function.binding.inner, Kind.PARAMETER)
    }


def _modules(resolver: Resolver, file: CodeFile, index: int) -> list[str]:
    return [value.file.path for value in resolver.resolve(file, index).values if isinstance(value, Module)]
