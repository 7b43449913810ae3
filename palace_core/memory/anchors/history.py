"""What git knows about anchored code: the commits behind a drift.

This runs git and parses old versions of files, so it is done only where its answer is shown.
"""

import contextlib
from functools import cached_property
from itertools import islice

from palace_core.changes.history.file_history import FileHistory
from palace_core.changes.history.revisions import CodePlace, steps
from palace_core.changes.trees import Tree
from palace_core.git import log
from palace_core.git.checkouts import checkout_of
from palace_core.git.failures import is_shallow
from palace_core.git.process import GitError
from palace_core.git.state import head_and_ancestry
from palace_core.learning import IN_DOUBT, Anchor, Commit, Learning
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.anchors.successors import likeliest_successors
from palace_core.memory.anchors.verdicts import Finding, find_symbol, judge_passage, with_hidden_changes
from palace_core.memory.storage.documents import Version, Versions
from palace_core.record import replace
from palace_core.syntax.languages import language_of

_COMMITS_SEARCHED = 200  # of those that touched an anchor's files
_COMMITS_NAMED = 20


class _Trail:
    """Follows one anchor's code through the commits, to find those that changed it."""

    def __init__(self, code: Tree, finding: Finding, versions: Versions) -> None:
        self._code = code
        self._finding = finding
        self._versions = versions
        today = versions[-1]._replace(path=finding.path, symbol=finding.symbol)
        self._places = list({version.place: version for version in (today, *reversed(versions))}.values())
        self._states: dict[str, Finding | None] = {}

    def causes(self, learned_at: str) -> tuple[tuple[Commit, ...], bool]:
        """Return the commits that changed the code since confirmation, and whether uncommitted edits did."""
        head = self._code.head
        if head is None:
            return (), checkout_of(self._code.root) is not None
        if self._is_confirmed(head):
            return (), True
        today = None if self._finding.verdict == "orphaned" else self._finding
        if today and today.symbol:
            self._add_places_between(head, today.symbol)
        changes = [entry for entry in self._since_confirmed(learned_at) if self._changed_it(entry)]
        # A merge is named only where nothing else explains the change, as after a conflict.
        named = [entry for entry in changes if len(entry.parents) < 2] or changes
        return tuple(entry.commit for entry in named[:_COMMITS_NAMED]), self._differ(self._at(head), today)

    def _add_places_between(self, head: str, symbol: str) -> None:
        """Adds the files and names that the symbol went through since it was confirmed."""
        file, confirmed = self._code.file(self._finding.path), self._versions[-1]
        if file is None or symbol not in file.named or self._places[0].place == confirmed.place:
            return
        history = FileHistory(self._code, head, head_and_ancestry(self._code.root)[1])
        start = CodePlace.of(
            file.named[symbol][0], self._code.commit and history.last_change(head, file.path)
        )
        for step in islice(steps(history, [start]), _COMMITS_NAMED):
            version = confirmed._replace(path=step.new.path, symbol=step.new.symbol)
            if version.place == confirmed.place:
                break
            if all(version.place != known.place for known in self._places):
                self._places.append(version)
                self._states.clear()

    def _since_confirmed(self, learned_at: str) -> list[log.LogEntry]:
        root = self._code.root
        paths = sorted(
            {
                *(version.path for version in self._places),
                *(change.confirmed.path for change in self._finding.constants),
            }
        )
        logged = log.touching(root, paths, _COMMITS_SEARCHED)
        for entry in logged:
            if base := next(filter(self._is_confirmed, [entry.commit.id, *entry.parents[:1]]), None):
                return log.touching(root, paths, _COMMITS_SEARCHED, after=base)
        # The confirmed code was never committed, or it is older than this clone's history.
        return [entry for entry in logged if entry.committed >= learned_at]

    def _changed_it(self, logged: log.LogEntry) -> bool:
        after = self._at(logged.commit.id)
        if not logged.parents:  # where a shallow clone begins, every file looks new
            return after is not None and not is_shallow(self._code.root)
        return all(self._differ(self._at(parent), after) for parent in logged.parents)

    def _is_confirmed(self, commit: str) -> bool:
        state = self._at(commit)
        return state is not None and state.verdict == "fresh"

    def _differ(self, old: Finding | None, new: Finding | None) -> bool:
        if old is None or new is None:
            return old is not new
        if [change.today for change in old.constants] != [change.today for change in new.constants]:
            return True
        return old.verdict != new.verdict or not self._code.parser.same(self._language, old.text, new.text)

    @cached_property
    def _language(self) -> str:
        file = self._code.file(self._finding.path)
        return file.source.language if file else language_of(self._finding.path)

    def _at(self, commit: str) -> Finding | None:
        if commit not in self._states:
            found = [state for place in self._places if (state := self._in(commit, place))]
            self._states[commit] = min(found, key=lambda state: state.verdict != "fresh", default=None)
        return self._states[commit]

    def _in(self, commit: str, place: Version) -> Finding | None:
        code = self._code.at(commit)
        if place.whole_file:
            there = log.has_path(code.root, commit, place.path)
            return Finding("fresh", place.path, None) if there else None
        file = code.readable_file(place.path)
        if file is None:
            return None
        finding = (
            find_symbol(code, file, place, self._versions)
            if place.symbol
            else judge_passage(code, file, self._versions)
        )
        return finding and with_hidden_changes(code, finding, self._versions)


def explained(judged: Judgement) -> Learning:
    """Returns the learning, with the commits behind each changed anchor, and successors for each orphan."""
    learning = judged.learning()
    if judged.code is None:
        return learning
    each = zip(learning.anchors, judged.findings, judged.stored.anchors, strict=True)
    return replace(
        learning, anchors=tuple(_explained(judged.code, *anchor, learning.created_at) for anchor in each)
    )


def _explained(code: Tree, anchor: Anchor, finding: Finding, versions: Versions, learned_at: str) -> Anchor:
    if anchor.verdict == "orphaned":
        anchor = replace(anchor, successors=likeliest_successors(code, versions[-1]))
    if anchor.verdict in IN_DOUBT:
        with contextlib.suppress(GitError):  # the verdict stands without it
            commits, uncommitted = _Trail(code, finding, versions).causes(learned_at)
            anchor = replace(anchor, commits=commits, uncommitted=uncommitted)
    return anchor
