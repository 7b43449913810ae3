"""Dividing a pack's budget among its leads. The first get most, and weak ones get none."""

from collections.abc import Sequence

from palace_core.context import markdown
from palace_core.context.passages import Cutter
from palace_core.context.records import Passage, Reference
from palace_core.context.sources import Lead, Sources
from palace_core.record import replace
from palace_core.search.records import Hit, Place

# Characters for a passage with its heading. They decide how many leads get one: past the first few, a
# larger budget should buy longer passages as much as more of them.
_AVERAGE = 700
_FOR_EACH_FURTHER = 1400
_FOR_A_LEAD = 850  # on average, however much room is left, in a pack of…
_USUAL_SIZE = 16_000  # …this size or less
_FIRST_FEW = 6
_FEWEST = 4
_SMALLEST = 200
_FOR_A_REPORT = 2400
_HEADING = 60  # besides the path and the reason

_FLATNESS = 4  # the nth lead's share is 1 / (n + this)
_FILES_FALL_OFF = 1.7
_STRETCH = 1.5  # a whole symbol may take so much more than its share
_FOR_THE_BEST = 0.5  # and the first lead's, so much of all the room
_FOR_SIGNATURES = 0.06
_MOST_SIGNATURES = 40


def leads_for_report(hits: Sequence[Hit]) -> list[Lead]:
    """Return a lead for each place in the hits, ordered by the file's rank and the place's position."""
    leads = []
    for hit in hits:
        places: list[Hit | Place] = [hit, *hit.places]
        for number, place in enumerate(places, 1):
            lead = Lead(hit.path, place.line, place.line_start, place.line_end)
            leads.append((hit.rank**_FILES_FALL_OFF * number, lead))
    return [lead for _, lead in sorted(leads)]


class Fitter:
    """Cuts and chooses the passages of one pack, within its budget."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._cutters: dict[str, Cutter | None] = {}
        self._read_only = sources.workspace.config().read_only
        self._chosen: dict[Lead, Passage] = {}
        self._room = 0

    def passages(self, sheet: markdown.Sheet, leads: Sequence[Lead]) -> tuple[Passage, ...]:
        leads = list(dict.fromkeys(leads))
        enough = int(_FOR_A_LEAD * (len(leads) + 0.5) * max(1, sheet.size / _USUAL_SIZE))
        self._room = min(sheet.left - int(_FOR_SIGNATURES * sheet.size), enough)
        count = max(_FEWEST, min(self._room // _AVERAGE, _FIRST_FEW + self._room // _FOR_EACH_FURTHER))
        weights = [1 / (place + _FLATNESS) for place in range(min(count, len(leads)))]
        for place, weight in enumerate(weights):
            share = int(self._room * weight / sum(weights[place:]))  # so what one leaves goes to the rest
            most = max(share * _STRETCH, 0 if place else self._room * _FOR_THE_BEST)
            self._choose(leads[place], share, int(most))
        for lead in [lead for lead, passage in self._chosen.items() if passage.part_of]:
            self._complete(lead)
        for lead in leads[count:]:
            if self._room >= _AVERAGE // 2:
                self._choose(lead, _AVERAGE, int(_AVERAGE * _STRETCH))
        ordered = [self._chosen[lead] for lead in leads if lead in self._chosen]
        return sheet.fill(markdown.CODE, ordered, markdown.passage_block, 1)

    def whole_passages(self, sheet: markdown.Sheet, leads: Sequence[Lead]) -> tuple[Passage, ...]:
        """Add whole passages for a report's leads to the sheet, as many as fit, and return them."""
        self._room = sheet.left - int(_FOR_SIGNATURES * sheet.size)
        for lead in dict.fromkeys(leads):
            most = min(_FOR_A_REPORT, self._room - len(lead.path) - _HEADING)
            cutter = self._cutter(lead.path) if most >= _SMALLEST else None
            if cutter and (passage := cutter.whole_lead(lead, most, self._taken(lead))):
                self._keep(lead, replace(passage, read_only=self._read_only.matches(lead.path)))
        return sheet.fill(markdown.CODE, list(self._chosen.values()), markdown.passage_block, 1)

    def references(self, leads: Sequence[Lead], shown: Sequence[Passage | Reference] = ()) -> list[Reference]:
        """Return a signature reference for each of the first leads that is not already shown."""
        found: dict[Reference, None] = {}
        for lead in leads:
            covered = any(o.path == lead.path and o.line_start <= lead.line <= o.line_end for o in shown)
            if not covered and len(found) < _MOST_SIGNATURES and (cutter := self._cutter(lead.path)):
                found[cutter.reference(lead)] = None
        return list(found)

    def _choose(self, lead: Lead, share: int, most: int) -> None:
        if passage := self._cut(lead, share, min(most, self._room)):
            self._keep(lead, passage)

    def _keep(self, lead: Lead, passage: Passage) -> None:
        self._chosen[lead] = passage
        self._room -= _cost(passage)

    def _taken(self, lead: Lead) -> list[Passage]:
        return [each for other, each in self._chosen.items() if other.path == lead.path and other != lead]

    def _complete(self, lead: Lead) -> None:
        """Replace a lead's excerpt by its whole symbol, if there turns out to be room."""
        free = self._room + _cost(self._chosen[lead])
        passage = self._cut(lead, 0, min(free, 3 * _cost(self._chosen[lead]) + _AVERAGE))
        if passage and not passage.part_of:
            self._chosen[lead], self._room = passage, free - _cost(passage)

    def _cut(self, lead: Lead, share: int, most: int) -> Passage | None:
        if (cutter := self._cutter(lead.path)) is None:
            return None
        heading = len(lead.path) + len(lead.reason) + _HEADING
        size = min(max(share - heading, _SMALLEST), self._room - heading)
        passage = cutter.passage(lead, size, most - heading, self._taken(lead))
        return passage and replace(passage, read_only=self._read_only.matches(lead.path))

    def _cutter(self, path: str) -> Cutter | None:
        if path not in self._cutters:
            file = self._sources.file(path)
            self._cutters[path] = Cutter(file) if file else None
        return self._cutters[path]


def _cost(passage: Passage) -> int:
    return len(markdown.passage_block(passage)) + 1
