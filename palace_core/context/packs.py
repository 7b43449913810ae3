"""Making a context pack."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from palace_core.context import leads as finding, markdown
from palace_core.context.changes import Changes, changes, write_review
from palace_core.context.fitting import Fitter, leads_for_report
from palace_core.context.markdown import Sheet
from palace_core.context.mentions import mentions_near
from palace_core.context.reasons import reasons_near
from palace_core.context.records import CHARACTERS_PER_TOKEN, ContextPack
from palace_core.context.sources import Lead, Sources
from palace_core.context.task import is_report, plausible, task_for
from palace_core.context.top_learnings import TopLearnings
from palace_core.errors import InputError
from palace_core.index.catalog import Catalog
from palace_core.index.records import IndexState
from palace_core.learning import Learning
from palace_core.present.agent_text import learning_line, reason_line
from palace_core.search.query import parse
from palace_core.search.records import SearchResult
from palace_core.text import plural, shorten, storable
from palace_core.workspace.config import Config
from palace_core.workspace.records import Playbook, Room

SMALLEST_BUDGET = 50
TOUR = "A tour of the rooms"
OF_DIFF = "The changes in "
OF_PLAYBOOK = "The playbook "

_MOST_SPENT = 100_000  # tokens; the stored pack must stay small enough to be read back
_HITS = 40
_CHANGES_FIRST = 6  # before their users get a turn
_SUBJECT_WORDS = 24  # of the goal, by which its tests are looked for
_MOST_TESTS = 8
_MOST_LEARNINGS = 8
_MORE = "get_symbol, or `palace symbol`, shows any of these. For more code, raise the budget."
_TOKENS_A_PASSAGE = 1300  # so a larger budget allows more of them, if more are likely
_FEWEST_PASSAGES = 3
_TOKENS_A_NAME = 250
_CALLERS_SHOWN = 4
_TESTS_FOR_A_GOAL = 3


class _Found(NamedTuple):
    """Everything that a pack could hold, each kind with the best first."""

    leads: list[Lead]
    runners_up: list[Lead]
    weak_parts: list[str]  # of the goal
    tests: Sequence[Lead]
    learnings: list[Learning]
    rooms: list[Room]


def make_pack(
    sources: Sources, goal: str | None, diff: str | None, playbook: Playbook | None, budget: int
) -> ContextPack:
    if budget < SMALLEST_BUDGET:
        raise InputError(
            f"A budget of {plural(budget, 'token')} holds nothing. Give {SMALLEST_BUDGET} or more."
        )
    goal, diff = storable(goal or "").strip(), diff and diff.strip()
    result = sources.search(goal, limit=_HITS)  # even with no goal, this is what refreshes the index
    changed = Changes() if diff is None else changes(sources, diff)
    touring = not (goal or diff or playbook)
    found = _find(sources, result, changed, playbook, budget, touring=touring)
    title = goal or (OF_DIFF + diff if diff else OF_PLAYBOOK + playbook.name if playbook else TOUR)

    # In order of importance, each part with the largest share of the budget that it may take.
    sheet, fitter = Sheet(min(budget, _MOST_SPENT) * CHARACTERS_PER_TOKEN), Fitter(sources)
    sheet.add(markdown.TOP, f"# {shorten(title, min(120, budget))}")
    sheet.fill(
        markdown.TOP, _caveats(result, found.weak_parts, empty_diff=bool(diff) and not changed.files), str, 1
    )
    if found.runners_up:
        sheet.add(markdown.END, _MORE, keep=sheet.size // 2)
    if playbook:
        sheet.list(markdown.PLAYBOOK, markdown.playbook_lines(playbook), 0.4, f" in {playbook.manifest}")
    guardrails = sheet.fill(markdown.GUARDRAILS, _guardrails(sources.workspace.config(), budget), str, 0.15)
    learnings = sheet.fill(markdown.LEARNINGS, found.learnings, learning_line, 0.25)
    write_review(sheet, changed)
    near = reasons_near(sources, found.leads) if goal or diff else []
    reasons = sheet.fill(markdown.REASONS, near, partial(reason_line, width=260), 0.07)
    sheet.list(markdown.ROOMS, list(map(markdown.room_line, found.rooms)), 0.5 if touring else 0.1)
    named_tests = fitter.references(found.tests)[:_MOST_TESTS]
    tests = sheet.fill(markdown.TESTS, named_tests, markdown.reference_line, 0.1 if diff else 0.05)
    if not (diff or touring):
        sheet.fill(markdown.DOCS, mentions_near(sources, found.leads), markdown.mention_line, 0.06)
    if is_report(goal) and not (diff or playbook):
        passages = fitter.whole_passages(sheet, leads_for_report(plausible(result.hits)))
    else:
        passages = fitter.passages(sheet, [*found.leads, *(test for test in changed.tests if test.reason)])
    unshown = fitter.references([*found.leads, *found.runners_up], [*passages, *tests])
    del unshown[max(_FEWEST_PASSAGES, budget // _TOKENS_A_NAME) :]
    signatures = sheet.fill(markdown.SIGNATURES, unshown, markdown.reference_line, 1)

    plan = sources.read(lambda reader: sources.workspace.floor_plan(reader.derived_rooms))
    visited = [*(room.name for room in found.rooms), *(plan.room_of(passage.path) for passage in passages)]
    return ContextPack(
        goal=title,
        budget=budget,
        markdown=sheet.text(),
        index=result.index,
        passages=passages,
        signatures=signatures,
        tests=tests,
        learnings=learnings,
        guardrails=guardrails,
        rooms=tuple(dict.fromkeys(visited)),
        playbook=playbook,
        diff=diff,
        changed=changed.files,
        reasons=reasons,
    )


def _find(
    sources: Sources,
    result: SearchResult,
    changed: Changes,
    playbook: Playbook | None,
    budget: int,
    *,
    touring: bool,
) -> _Found:
    rooms = _rooms(sources, playbook) if touring or playbook else []
    is_bare = playbook and not (rooms or result.hits or changed.leads)  # its own words are all there is
    searched = sources.search(playbook.summary[:1000], refresh=False) if playbook and is_bare else result
    most = max(_FEWEST_PASSAGES, budget // _TOKENS_A_PASSAGE)
    task = task_for(sources, searched, [room.name for room in rooms], most)
    leads = [
        *changed.leads[:_CHANGES_FIRST],
        *finding.in_turn([changed.leads[_CHANGES_FIRST:], changed.users[:_CALLERS_SHOWN], task.likely]),
        *(finding.entrances(sources, rooms) if rooms else ()),
    ]
    tests = changed.tests
    if result.hits and not tests:
        subject = " ".join(parse(result.query).text.split()[:_SUBJECT_WORDS])
        found = finding.in_turn([finding.related_tests(sources, subject, leads), task.tests])
        tests = list({lead.path: lead for lead in reversed(found[:_TESTS_FOR_A_GOAL])}.values())[::-1]
    if touring:
        with closing(TopLearnings(sources.workspace, sources.index)) as known:
            learnings = list(known.top(_MOST_LEARNINGS))
    else:
        learnings = _learnings(
            sources, result.query, [*changed.leads, *task.likely, *task.possible[:3]] or leads, changed
        )
    return _Found(leads, task.possible, task.weak_parts, tests, learnings, rooms)


def _rooms(sources: Sources, playbook: Playbook | None) -> list[Room]:
    rooms = sources.read(lambda reader: Catalog(sources.workspace, reader).rooms())
    return [room for room in rooms if playbook is None or room.name in playbook.rooms]


def _caveats(result: SearchResult, weak_parts: list[str], *, empty_diff: bool) -> list[str]:
    lines = [] if result.index.complete else [_unfinished(result.index)]
    if result.query and not result.hits:
        lines.append("Nothing matched the goal. Try other words.")
    elif weak_parts == [result.query]:
        lines.append("Weak match: no file has the goal's telling words together. Try names from the code.")
    else:
        lines += [f'Weak match for "{shorten(part, 60)}".' for part in weak_parts]
    if result.unmatched and result.index.complete:
        lines.append(shorten(f"Found nowhere: {', '.join(result.unmatched)}", 120))
    if empty_diff:
        lines.append("No tracked file changed in that range.")
    return lines + [f"Warning: {shorten(warning, 200)}" for warning in result.warnings[:2]]


def _unfinished(state: IndexState) -> str:
    pending = f" ({state.pending:,} files to go)" if state.pending else ""
    return f"Still indexing{pending}, so this may be incomplete."


def _guardrails(config: Config, budget: int) -> list[str]:
    kinds = (("Read-only", config.read_only), ("Do not touch", config.do_not_touch))
    return [
        shorten(f"- {title}: {', '.join(globs.patterns)}", max(60, budget // 4))
        for title, globs in kinds
        if globs
    ]


def _learnings(sources: Sources, goal: str, leads: Sequence[Lead], changed: Changes) -> list[Learning]:
    """Return a pack's learnings: those that a diff put in doubt, then those on its goal and code."""
    learnings = sources.memory.learnings
    found = learnings.relevant(
        goal, [(lead.path, lead.first, lead.last) for lead in leads], limit=_MOST_LEARNINGS
    )
    paths = list(dict.fromkeys(lead.path for lead in (changed.leads or leads[: 3 if goal else 20])))
    found += learnings.about(paths, limit=_MOST_LEARNINGS, refresh=False) if paths else ()
    judged = {learning.id: learning for learning in changed.learnings}  # by the code at the diff's end
    return list((judged | {learning.id: learning for learning in found} | judged).values())[:_MOST_LEARNINGS]
