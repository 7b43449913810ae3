"""A cache for recursive questions whose answers do not depend on the order in which they are asked.

Two things would make them depend on it. In a cycle, a question meets itself and gets a stand-in answer, so
what is worked out meanwhile holds only for that way into the cycle; such answers are dropped when the cycle
is left. And a limit on depth would cut a long chain only when its start is not cached yet; so there is none.
Work that gets too deep for the stack is abandoned, its deepest question is answered first, and then it is
tried again.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
_Question = tuple[Any, ...]  # a function and its arguments

_DEEPEST = 40  # questions on the stack; each takes up to fifteen frames
_MOST_RETRIES = 5000  # for one outermost question
_NO_CYCLE = 1 << 30


class _TooDeepError(Exception):
    """Unwinds the stack. Its arguments are the question that was not started, and that question's subject."""


class Memo:
    def __init__(self) -> None:
        # Each answer, with the subjects of the cycles that lie wholly within its work.
        self._answers: dict[_Question, tuple[Any, frozenset[Hashable] | None]] = {}
        self._open: dict[Hashable, int] = {}  # the subjects of the questions under way, with their levels
        # Answers that rest on a stand-in, each with its subject and the level of the question stood in for.
        self._provisional: dict[_Question, tuple[Any, Hashable, int]] = {}
        self._resting_on: defaultdict[int, list[_Question]] = defaultdict(list)
        self._lowest = _NO_CYCLE  # the lowest level that the current question has needed a stand-in for
        self._depth = 0

    def ask(self, subject: Hashable, stand_in: T, function: Callable[..., T], *arguments: Hashable) -> T:
        """Return `function(*arguments)`, cached; or `stand_in` if `subject` is already being computed."""
        answer: T
        if subject in self._open:
            self._lowest = min(self._lowest, self._open[subject])
            return stand_in
        question = (function, *arguments)
        if known := self._answers.get(question):
            answer, cycle = known
            if cycle is None or self._open.keys().isdisjoint(cycle):
                return answer
        if self._provisional and question in self._provisional:
            answer, _, level = self._provisional[question]
            self._lowest = min(self._lowest, level)
        elif not self._depth:
            try:
                answer = self._answer(question, subject)
            except _TooDeepError as deeper:
                answer = self._answer_deepest_first(question, subject, stand_in, deeper)
        elif self._depth < _DEEPEST:
            answer = self._answer(question, subject)
        else:
            raise _TooDeepError(question, subject)
        return answer

    def _answer_deepest_first(
        self, question: _Question, subject: Hashable, stand_in: Any, abandoned: _TooDeepError
    ) -> Any:
        pending = [(question, subject, 0), (abandoned.args[0], abandoned.args[1], len(self._open))]
        try:
            for _ in range(_MOST_RETRIES):
                question, subject, level = pending[-1]
                while len(self._open) > level:  # abandoned questions stay open until their turn comes again
                    self._open.popitem()
                self._depth = 0
                try:
                    answer = self._answer(question, subject)
                except _TooDeepError as deeper:
                    pending.append((deeper.args[0], deeper.args[1], len(self._open)))
                else:
                    pending.pop()
                    if not pending:
                        return answer
            return stand_in
        finally:
            if self._open:
                self._open, self._provisional, self._resting_on = {}, {}, defaultdict(list)
            self._depth, self._lowest = 0, _NO_CYCLE

    def _answer(self, question: _Question, subject: Hashable) -> Any:
        level = self._open[subject] = len(self._open)
        lowest_outside, self._lowest = self._lowest, _NO_CYCLE
        self._depth += 1
        answer = question[0](*question[1:])
        self._depth -= 1
        del self._open[subject]
        if self._lowest == _NO_CYCLE:
            self._answers[question], self._lowest = (answer, None), lowest_outside
            return answer
        lowest, dependants = self._lowest, self._resting_on.pop(level, None)
        if lowest < level:
            self._provisional[question] = (answer, subject, lowest)
            for dependant in dependants or ():
                self._provisional[dependant] = (*self._provisional[dependant][:2], lowest)
            self._resting_on[lowest] += [question, *(dependants or ())]
            self._lowest = min(lowest, lowest_outside)
        else:
            cycle = frozenset(self._provisional.pop(other)[1] for other in dependants) if dependants else None
            self._answers[question] = (answer, cycle)
            self._lowest = lowest_outside
        return answer
