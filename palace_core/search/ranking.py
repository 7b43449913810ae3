"""Putting candidates in order."""

from functools import lru_cache

from palace_core.index.reader import FileRow
from palace_core.search.candidates import Evidence
from palace_core.search.records import Signal
from palace_core.search.signals import Judge
from palace_core.search.signals.wording import Columns
from palace_core.search.weights import WEIGHTS
from palace_core.workspace.rooms import FloorPlan

_FINALISTS = 30  # a fixed number, so that the limit never changes the order
_PLACES = 4  # decimal places of a score
_ROUNDING = 10**-_PLACES


class Ranking:
    """`files` are the `wanted` best, in order.

    Every candidate gets the cheap signals. The finalists then get the dear ones too, except for those that
    could not be among the wanted whatever they got.
    """

    def __init__(self, evidence: Evidence, judge: Judge, plan: FloorPlan, wanted: int) -> None:
        everyone = evidence.everyone
        self.candidates = len(everyone)
        self._totals = totals = {file.id: 0.0 for file in everyone}
        self._columns: Columns = {}
        entry_points: dict[int, float] = {f.id: True for f in everyone if plan.is_entry_point(f.path)}
        self._add(judge.quick() | {"entry_point": entry_points})

        finalists = self._best(evidence.files, _FINALISTS)
        self._add(judge.thorough(finalists[:wanted]))
        if others := finalists[wanted:]:
            floor = min([totals[file.id] for file in finalists[:wanted]]) - 2 * _ROUNDING
            hopeful = [file for file in others if totals[file.id] + judge.ceiling(file) > floor]
            self._add(judge.thorough(hopeful))
        self.files = self._best(everyone, wanted)
        self._explained = [(name, self._columns[name]) for name in WEIGHTS if self._columns.get(name)]

    def score(self, file: FileRow) -> float:
        return round(self._totals[file.id], _PLACES)

    def signals(self, file: FileRow) -> tuple[Signal, ...]:
        n = file.id
        return tuple([_signal(name, value) for name, column in self._explained if (value := column.get(n))])

    def _add(self, columns: Columns) -> None:
        totals = self._totals
        for name, weight in WEIGHTS.items():  # always in one order, or the last digit could differ
            if column := columns.get(name):
                points = weight.points
                for file_id, value in column.items():
                    totals[file_id] += points * value
                self._columns.setdefault(name, {}).update(column)

    def _best(self, files: list[FileRow], count: int) -> list[FileRow]:
        totals = self._totals
        if len(files) > count:  # rounding is slow
            floor = sorted([totals[file.id] for file in files])[-count] - 2 * _ROUNDING
            files = [file for file in files if totals[file.id] > floor]
        return sorted(files, key=lambda file: (-round(totals[file.id], _PLACES), file.path))[:count]


@lru_cache(maxsize=512, typed=True)
def _signal(name: str, value: float) -> Signal:
    points, group, reason = WEIGHTS[name]
    return Signal(name, group, reason, round(value, _PLACES), round(points * value, _PLACES))
