"""Spending what is left of a budget on code: much on the first leads, a little on each of many more."""

from collections.abc import Sequence
from dataclasses import replace

from palace_core.context import markdown
from palace_core.context.passages import Cutter
from palace_core.context.records import Passage, Reference
from palace_core.context.sources import Lead, Sources

_AVERAGE = 720  # characters for a passage with its heading; it decides how many leads get one
_FEWEST = 4
_FLATNESS = 4  # the nth lead's share is 1 / (n + this)
_SMALLEST = 200
_STRETCH = 1.5  # a whole symbol may take so much more than its share
_FOR_SIGNATURES = 0.06
_MOST_SIGNATURES = 20


class Fitter:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._cutters: dict[str, Cutter | None] = {}
        self._read_only = sources.workspace.config().read_only

    def passages(self, sheet: markdown.Sheet, leads: Sequence[Lead]) -> tuple[Passage, ...]:
        room = sheet.left - int(_FOR_SIGNATURES * sheet.size) - len(markdown.CODE) - 5
        count = min(len(leads), max(_FEWEST, room // _AVERAGE))
        chosen: dict[Lead, Passage] = {}
        for place, lead in enumerate(leads):
            if room < _SMALLEST:
                break
            # What a short passage leaves unspent goes to those after it.
            weights = [1 / (later + _FLATNESS) for later in range(place, max(count, place + 1))]
            share = int(room * weights[0] / sum(weights))
            share = share if place < count else min(share, _AVERAGE)
            room -= self._take(chosen, lead, share, min(room, int(share * _STRETCH)))
        for lead, passage in list(chosen.items()):
            if passage.part_of:  # there may be room for all of it after all
                room += len(markdown.passage_block(chosen.pop(lead))) + 1
                spent = self._take(chosen, lead, 0, room)
                if not spent or chosen[lead].part_of:
                    chosen[lead], spent = passage, len(markdown.passage_block(passage)) + 1
                room -= spent
        ordered = [chosen[lead] for lead in dict.fromkeys(leads) if lead in chosen]
        return sheet.fill(markdown.CODE, ordered, markdown.passage_block, 1)

    def references(self, leads: Sequence[Lead], shown: Sequence[Passage | Reference] = ()) -> list[Reference]:
        """One for each of the first leads that is not in something already shown."""
        found: dict[Reference, None] = {}
        for lead in leads:
            covered = any(o.path == lead.path and o.line_start <= lead.line <= o.line_end for o in shown)
            if not covered and len(found) < _MOST_SIGNATURES and (cutter := self._cutter(lead.path)):
                found[cutter.reference(lead)] = None
        return list(found)

    def _take(self, chosen: dict[Lead, Passage], lead: Lead, share: int, most: int) -> int:
        """Choose a passage for the lead if one fits, and give its cost."""
        if (cutter := self._cutter(lead.path)) is None:
            return 0
        heading = len(lead.path) + len(lead.reason) + 60
        taken = [passage for passage in chosen.values() if passage.path == lead.path]
        passage = cutter.passage(
            lead, min(max(share - heading, _SMALLEST), most - heading), most - heading, taken
        )
        if passage is None:
            return 0
        passage = replace(passage, read_only=self._read_only.matches(lead.path))
        cost = len(markdown.passage_block(passage)) + 1
        if cost > most + heading:
            return 0
        chosen[lead] = passage
        return cost

    def _cutter(self, path: str) -> Cutter | None:
        if path not in self._cutters:
            file = self._sources.file(path)
            self._cutters[path] = Cutter(file) if file else None
        return self._cutters[path]
