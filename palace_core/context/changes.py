"""The part of a context pack about a range of commits: their review, and pointers to the changed code.

Passages are today's code. So for a range that is not checked out, a file that has changed since gets its
changed lines from git, and no passage.
"""

from collections.abc import Sequence
from typing import NamedTuple

from palace_core.context import markdown
from palace_core.context.leads import in_turn
from palace_core.context.sources import LINES_AROUND, Lead, Sources
from palace_core.git.ranges import Range, explained, touched
from palace_core.learning import Learning
from palace_core.location import bare_name
from palace_core.present.reasons import undone_sentence
from palace_core.present.review import review_report
from palace_core.record import replace
from palace_core.review.records import ChangedFile, ChangedSymbol, Review
from palace_core.review.service import Reviewer
from palace_core.syntax.languages import CODE, language_of
from palace_core.text import one_line, plural
from palace_core.workspace.roles import is_test

_MOST_LEADS = 100
_USERS_EACH = 4
_FOR_ONE_DIFF = 0.1  # of the budget


class Changes(NamedTuple):
    files: tuple[ChangedFile, ...] = ()
    leads: Sequence[Lead] = ()
    users: Sequence[Lead] = ()
    tests: Sequence[Lead] = ()
    learnings: Sequence[Learning] = ()
    review: Review | None = None


def changes(sources: Sources, diff_range: str) -> Changes:
    root = sources.workspace.root
    review = Reviewer(sources.index, None).review(diff_range, sources.memory, refresh=False)
    review = sources.historian.with_undone_fixes(review)
    with explained(root):
        since = {file.path for file in touched(root, Range(review.head, None))} if review.head else set()
    if outdated := since.intersection(file.path for file in review.changed):
        note = f"{plural(len(outdated), 'file')} changed again after this range, so only the diff is shown."
        review = replace(review, notes=(*review.notes, note))
    # In a file with a changed symbol, the other changes are mostly imports.
    named = {symbol.path for symbol in review.symbols if symbol.name}
    present = [
        symbol
        for symbol in review.symbols
        if symbol.change != "removed"
        and symbol.path not in since
        and (symbol.name or symbol.path not in named)
    ]
    code: list[Lead] = []
    tests: list[Lead] = []
    rest: list[Lead] = []
    for symbol in present[:_MOST_LEADS]:
        last = symbol.line + min(symbol.added, 5 * LINES_AROUND) + LINES_AROUND
        lead = Lead(symbol.path, symbol.line, symbol.line - LINES_AROUND, last, "changed")
        (rest if language_of(symbol.path) not in CODE else tests if is_test(symbol.path) else code).append(
            lead
        )
    renamed = [file.path for file in review.changed if file.moved_from and not file.symbols]
    rest += [
        Lead(path, 1, 1, 5 * LINES_AROUND, "moved") for path in renamed[:_MOST_LEADS] if path not in since
    ]
    users: dict[str, list[Lead]] = {}
    for caller in review.callers:
        reason = f"uses {bare_name(caller.of)}"
        users.setdefault(caller.of, []).append(Lead.near(caller.path, caller.line, reason))
    changed_tests = {lead.path for lead in tests}
    to_run = [Lead.near(test.path, test.line, "") for test in review.tests if test.path not in changed_tests]
    return Changes(
        files=tuple(listed for file in review.changed for listed in _without_rename(file)),
        leads=code or tests or rest,
        users=in_turn(found[:_USERS_EACH] for found in users.values()) + (rest if code or tests else []),
        tests=tests + to_run,
        learnings=review.learnings,
        review=review,
    )


def write_review(sheet: markdown.Sheet, changed: Changes) -> None:
    """Add the changed files and lines, the callers and the docs to a pack, in the review's order."""
    if (review := changed.review) is None:
        return
    sheet.fill(markdown.TOP, review.notes, lambda note: f"Note: {note}", 0.1)
    undone = [f"- {fix.path}:{fix.line}: {undone_sentence(fix)}" for fix in review.undone_fixes]
    sheet.list(markdown.REASONS, list(map(one_line, undone)), 0.1)
    marks = {(symbol.path, symbol.name): symbol.change for symbol in review.symbols}
    sheet.list(markdown.CHANGES, [markdown.change_line(file, marks) for file in changed.files], 0.12)
    report = review_report(review)
    sheet.list(markdown.DOCS, markdown.section_items(report, "docs", "mentions"), 0.08)
    shown = {(lead.path, lead.line) for lead in changed.leads}
    diffs = [
        symbol for symbol in review.symbols[:_MOST_LEADS] if symbol.diff and not _is_all_new(symbol, shown)
    ]
    size = max(200, int(sheet.size * max(_FOR_ONE_DIFF, 0.25 / max(1, len(diffs)))))
    sheet.list(markdown.DIFFS, [markdown.diff_block(symbol, size) for symbol in diffs], 0.3)
    sheet.list(markdown.CALLERS, markdown.section_items(report, "callers", "generated"), 0.06)
    sheet.list(markdown.UNLINKED, markdown.section_items(report, "unlinked"), 0.04)


def _is_all_new(symbol: ChangedSymbol, shown: set[tuple[str, int]]) -> bool:
    """Whether a symbol is new and shown as a passage, which then says all that its diff would."""
    return symbol.change == "added" and (symbol.path, symbol.line) in shown


def _without_rename(file: ChangedFile) -> list[ChangedFile]:
    if file.moved_from is None:
        return [file]
    return [replace(file, status="added"), ChangedFile(file.moved_from, "deleted")]
