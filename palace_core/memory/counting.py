"""How many learnings have each verdict, without judging again those whose files have not changed."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.memory.anchors.code import Code
from palace_core.memory.judged import Judged
from palace_core.memory.records import VERDICTS, Verdict
from palace_core.memory.reports import LearningCounts
from palace_core.memory.storage.library import Library
from palace_core.memory.storage.repository import Filed
from palace_core.memory.views import Source

Groups = dict[tuple[str, ...], list[Filed]]
"""Learnings, by the files that they are anchored in."""


class _Outcome(NamedTuple):
    verdict: Verdict
    room: str = ""
    """That of its scope."""
    paths: tuple[str, ...] = ()


def count(library: Library, refresh: bool) -> LearningCounts:
    view = library.view(refresh=refresh)
    with library.index.read() as reader:
        can_judge = refresh or reader.state.complete  # without an index, each file would have to be parsed
    outcomes: Counter[_Outcome] = Counter()
    shared = retired = 0
    for source in view.sources:
        groups: Groups = defaultdict(list)
        for filed in source.shelf.filed():
            if filed.id in source.overridden:
                continue
            retired += filed.retired
            shared += not filed.retired and source.origin == "shared"
            if filed.retired:
                continue
            if can_judge or not filed.paths:
                groups[filed.paths].append(filed)
            else:
                outcomes[_Outcome("unknown")] += 1
        outcomes.update(_outcomes(view.code, source, groups))

    verdicts: Counter[Verdict] = Counter()
    rooms: dict[str, Counter[Verdict]] = defaultdict(Counter)
    for (verdict, scope, paths), number in outcomes.items():
        verdicts[verdict] += number
        for room in {scope, *(view.code.floor_plan.room_of(path) for path in paths)} - {""}:
            rooms[room][verdict] += number
    return LearningCounts(
        total=outcomes.total(),
        shared=shared,
        retired=retired,
        by_verdict={verdict: verdicts[verdict] for verdict in VERDICTS},
        by_room={room: {verdict: rooms[room][verdict] for verdict in VERDICTS} for room in sorted(rooms)},
    )


def _outcomes(code: Code, source: Source, groups: Groups) -> Iterator[_Outcome]:
    """A learning that is fresh in its place stays so while it and its files are the same, so that is kept."""
    if any(groups):
        code.prepare()
    digests = code.digests({path for paths in groups for path in paths})
    guardrails = code.guardrails()
    learned = {}
    for paths, members in sorted(groups.items()):
        key = code.key((guardrails, members, [digests.get(path) for path in paths]))
        known = json.loads(code.cache.memo(key) or "{}")
        before = len(known)
        for filed in members:
            if filed.id in known:
                verdict, room, found = known[filed.id]
                yield _Outcome(verdict, room, tuple(found))
            elif entry := source.shelf.entry(filed.id):
                judged = Judged(entry, source.origin, code)
                room = entry.scope_path if entry.scope == "room" else ""
                outcome = _Outcome(judged.verdict, room, tuple(one.path for one in judged.findings))
                if all(one.verdict == "fresh" and not one.followed for one in judged.findings):
                    known[filed.id] = outcome
                yield outcome
        if len(known) > before and all(
            path in digests and code.digest(path) == digests[path] for path in paths
        ):
            learned[key] = json.dumps(known)
    code.cache.keep(learned)
