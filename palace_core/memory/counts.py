"""Counting learnings by verdict, without judging again those whose files have not changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.changes.trees import Tree
from palace_core.learning import VERDICTS, Verdict
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.reports import LearningCounts
from palace_core.memory.storage.repository import AnchoredPaths
from palace_core.memory.stores import Source, Stores

Groups = dict[tuple[str, ...], list[AnchoredPaths]]
"""Learnings, by the files that they are anchored in."""


class _Outcome(NamedTuple):
    verdict: Verdict
    room: str = ""
    """The room that the learning is scoped to, if any."""
    paths: tuple[str, ...] = ()


def count(stores: Stores, refresh: bool) -> LearningCounts:
    view = stores.view(refresh=refresh)
    with stores.index.read() as reader:
        can_judge = refresh or reader.state.complete  # without an index, each file would have to be parsed
    outcomes: Counter[_Outcome] = Counter()
    shared = retired = 0
    for source in view.sources:
        groups: Groups = defaultdict(list)
        for member in source.repository.anchored_paths():
            if member.id in source.overridden:
                continue
            retired += member.retired
            shared += not member.retired and source.origin == "shared"
            if member.retired:
                continue
            if can_judge or not member.paths:
                groups[member.paths].append(member)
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


def _holds_until_its_files_change(code: Tree, judged: Judgement) -> bool:
    """Whether a learning is fresh, with its code and its constants all in their stored places."""
    constants = {
        (constant.path, constant.symbol)
        for versions in judged.stored.anchors
        for version in versions
        for constant in version.constants
    }
    in_place = all(finding.verdict == "fresh" and not finding.followed for finding in judged.findings)
    return in_place and not code.missing(sorted(constants))


def _outcomes(code: Tree, source: Source, groups: Groups) -> Iterator[_Outcome]:
    """Yields each learning's verdict. A fresh verdict is cached until the learning or its files change."""
    if any(groups):
        code.prepare()
    digests = code.digests({path for paths in groups for path in paths})
    guardrails = code.guardrails()
    learned = []
    for paths, members in sorted(groups.items()):
        key = ("verdicts", guardrails, members, [digests.get(path) for path in paths])
        known = code.memos.get(key) or {}
        before = len(known)
        for member in members:
            if member.id in known:
                verdict, room, found = known[member.id]
                yield _Outcome(verdict, room, tuple(found))
            elif stored := source.repository.get(member.id):
                judged = Judgement(stored, source.origin, code)
                room = stored.scope_path if stored.scope == "room" else ""
                outcome = _Outcome(judged.verdict, room, tuple(finding.path for finding in judged.findings))
                if _holds_until_its_files_change(code, judged):
                    known[member.id] = outcome
                yield outcome
        if len(known) > before and all(
            path in digests and code.digest(path) == digests[path] for path in paths
        ):
            learned.append((key, known))
    with code.memos.batch():
        for key, known in learned:
            code.memos.put(key, known)
