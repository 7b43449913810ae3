"""Putting candidates in order."""

from typing import NamedTuple

from palace_core.index.reader import FileRow
from palace_core.search.candidates import Evidence
from palace_core.search.records import Signal
from palace_core.search.signals import Judge
from palace_core.search.weights import WEIGHTS
from palace_core.workspace.rooms import FloorPlan

_FINALISTS = 30  # a fixed number, so that the limit never changes the order


class Scored(NamedTuple):
    score: float
    file: FileRow
    values: dict[str, float]

    def signals(self) -> tuple[Signal, ...]:
        return tuple(
            Signal(name, weight.group, weight.reason, round(value, 4), round(weight.points * value, 4))
            for name, weight in WEIGHTS.items()
            if (value := self.values.get(name))
        )


def rank(evidence: Evidence, judge: Judge, plan: FloorPlan) -> list[Scored]:
    """Best first. Every file gets the cheap signals, and the leaders then get the dear ones too."""

    def quickly(file: FileRow) -> Scored:
        return _scored(file, judge.quick(file) | {"entry_point": plan.is_entry_point(file.path)})

    ranked = sorted(map(quickly, evidence.files), key=_order)
    finalists = [_scored(one.file, one.values | judge.thorough(one.file)) for one in ranked[:_FINALISTS]]
    return sorted([*finalists, *ranked[_FINALISTS:], *map(quickly, evidence.reserves)], key=_order)


def _scored(file: FileRow, values: dict[str, float]) -> Scored:
    return Scored(
        round(sum([WEIGHTS[name].points * value for name, value in values.items()]), 4), file, values
    )


def _order(scored: Scored) -> tuple[float, str]:
    return -scored.score, scored.file.path
