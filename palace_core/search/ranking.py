"""Putting candidates in order."""

from typing import TYPE_CHECKING

from palace_core.index.reader import FileRow, Reader
from palace_core.search.copies import copies, old_versions
from palace_core.search.records import Signal
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.signals import Judge
from palace_core.search.signals.wording import Columns
from palace_core.search.weights import WEIGHTS
from palace_core.workspace.rooms import FloorPlan

if TYPE_CHECKING:
    from palace_core.search.signals.meaning import Meaning

FINALISTS = 40  # a fixed number, so that the limit never changes the order
_LEADERS = 10  # the finalists whose passages the model reads
_PLACES = 4  # decimal places of a score


class Ranking:
    """`files` are the `wanted` best, in order. All get the cheap signals, and the finalists the rest."""

    def __init__(
        self,
        reader: Reader,
        evidence: Evidence,
        judge: Judge,
        plan: FloorPlan,
        wanted: int,
        meaning: "Meaning | None",
    ) -> None:
        everyone = evidence.everyone
        self._totals = {file.id: 0.0 for file in everyone}
        self._columns: Columns = {}
        entry_points: dict[int, float] = {f.id: True for f in everyone if plan.is_entry_point(f.path)}
        self._add(judge.quick() | {"entry_point": entry_points})

        self._add(judge.thorough(self._best(evidence.files, FINALISTS)))
        repeated = copies(reader, self._best(evidence.files, len(evidence.files)), evidence.texts)
        self._add({"copy": {file.id: 1.0 for file in repeated}})
        if meaning:  # it only adds points, so no file that it skips can pass one that it reads
            self._add(meaning.measure_files(self._best(evidence.files, FINALISTS), judge.own_words))
            self._add(meaning.measure_passages(self._best(evidence.files, _LEADERS), evidence))
        # An old version adds nothing to the same page as it is today.
        echoes = {file.id for file in old_versions(everyone)}
        self.candidates = len(everyone) - len(echoes)
        self.files = self._best([file for file in everyone if file.id not in echoes], wanted)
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
        return sorted(files, key=lambda file: (-round(totals[file.id], _PLACES), file.path))[:count]


def _signal(name: str, value: float) -> Signal:
    points, group, reason, _ = WEIGHTS[name]
    return Signal(name, group, reason, round(value, _PLACES), round(points * value, _PLACES))
