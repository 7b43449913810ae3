"""Two tabs of History: Review, for the learnings whose code has changed, and the list of them all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from palace_core import Learning
from palace_core.text import plural
from palace_tui.cards import learning_card, learning_changes, learning_row
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.phrases import badge, verdict_of
from palace_tui.runs import Part
from palace_tui.spots import spot_of
from palace_tui.views.base import View
from palace_tui.widgets.bars import Bar, Piece
from palace_tui.widgets.ground import Group
from palace_tui.widgets.page import Page
from palace_tui.widgets.rows import Rows

if TYPE_CHECKING:
    from palace_tui.app import Workbench
    from palace_tui.standing import Standing

_QUESTIONS = {
    "drifted": (
        "Still true?",
        {"confirm": "yes", "reword": "reword", "anchor": "re-anchor", "retire": "retire"},
    ),
    "orphaned": ("What now?", {"anchor": "re-anchor it", "retire": "retire it"}),
}
_FACETS = ("verdict", "room", "author", "corridor")


class _LearningList(View):
    section = "History"

    def __init__(self, bench: Workbench, title: str) -> None:
        super().__init__(bench)
        self.main = Rows(title, classes="learnings", stack_below=74, wrap=3)
        self.card = Page(classes="card")
        self.question = Bar(id="question")
        self.question.frame = "warn"

    def compose(self) -> ComposeResult:
        with Group(classes="split"):
            yield self.main
            yield Group(self.card, self.preview, self.question, classes="second")

    def depends(self, standing: Standing) -> object:
        return standing.learnings, standing.homes, standing.edition

    def show_selected(self) -> None:
        learning = self.item
        self.set_class(learning is None, "-blank")
        if not isinstance(learning, Learning):
            return
        self.card.show(learning_card(learning), learning.id)
        self.card.entitle(learning.kind.title())
        self._put_question(learning)
        if learning.verdict in ("drifted", "orphaned", "unknown"):
            title = "Its code is gone" if learning.verdict == "orphaned" else "What changed in its code"
            self.preview.show_slow_page(title, lambda: learning_changes(learning), learning.id)
        elif spot := spot_of(learning):
            self.preview.show_code(spot)
        elif learning.anchors:
            self.preview.show_nothing([(f"Its code is in {learning.origin}.", "muted")])
        else:
            self.preview.show_nothing(
                [("It is about no particular code.", "muted")],
                ["Press ", self.key("anchor"), " to anchor it."],
            )

    def _put_question(self, learning: Learning) -> None:
        question, answers = _QUESTIONS.get(verdict_of(learning), ("", {}))
        buttons = [
            Piece([" ", (f" {self.bench.key(id)} ", "tab"), f" {answer} "], partial(self.bench.perform, id))
            for id, answer in answers.items()
        ]
        self.question.set_class(not question, "-empty")
        self.question.show([Piece([(f" {question} ", "bold")], spare=1), *buttons])


class ReviewView(_LearningList):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "To review")

    def reload(self) -> None:
        waiting = self.bench.standing.to_review
        self.main.show([learning_row(learning) for learning in waiting])
        self.main.entitle("To review", f"{len(waiting)} left" if waiting else "")
        self.main.say_when_empty(
            [("✓ ", "good"), ("Nothing to review", "bold")],
            [("When code changes under a learning, the two appear here side by side.", "muted")],
            [],
            ["Press ", self.key("next_tab"), " for all learnings."],
        )

    def hints(self) -> Sequence[str]:
        if not self.main.rows:
            return ("undo", "next_tab", "find")
        return (*self.learning_hints()[:5], "edit:code", "next_tab")

    def do_filter(self) -> None:
        self.bench.show(self.bench.learnings)
        self.bench.learnings.do_filter()


class LearningsView(_LearningList):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, "Learnings")
        self.filters: dict[str, str] = {}

    def reload(self) -> None:
        everything = self.bench.standing.learnings
        shown = [learning for learning in everything if self._passes(learning)]
        shown.sort(key=lambda one: (not one.retired, one.created_at), reverse=True)
        self.main.show([learning_row(learning) for learning in shown])
        title = " · ".join(["Learnings", *self.filters.values()])
        count = f"{len(shown):,} of {len(everything):,}" if self.filters else plural(len(shown), "learning")
        self.main.entitle(title, count if everything else "")
        if everything:
            self.main.say_when_empty(
                [("No learning passes these filters", "bold")],
                [],
                ["Press ", self.key("back"), " to clear them."],
            )
        else:
            self.main.say_when_empty(
                [("Nothing has been learned yet", "bold")],
                [("A learning is a note that is checked against the code it is about.", "muted")],
                [],
                ["Press ", self.key("note"), " on any code to write one, or let an agent do it."],
            )

    def reveal(self, learning: Learning) -> None:
        self._set_filters({})
        self.bench.focus_on(self.main)
        self.select_learning(learning)

    def hints(self) -> Sequence[str]:
        return (
            *(("filter",) if self.bench.standing.learnings else ("note",)),
            *self.learning_hints(),
            "next_tab",
        )

    def step_back(self) -> bool:
        if super().step_back():
            return True
        filtered = bool(self.filters)
        self._set_filters({})
        return filtered

    def do_filter(self) -> None:
        counts = Counter(
            pair for learning in self.bench.standing.learnings for pair in self._facets(learning)
        )
        choices: list[Choice] = [Choice({}, ["Everything"])]
        for facet, value in sorted(counts, key=lambda pair: (_FACETS.index(pair[0]), pair[1])):
            on = self.filters.get(facet) == value
            others = {name: kept for name, kept in self.filters.items() if name != facet}
            name: Part = badge(value) if facet == "verdict" else value
            aside = [("✓ " * on, "good"), (str(counts[facet, value]), "muted")]
            choices.append(
                Choice(others if on else {**others, facet: value}, [(f"{facet:<10}", "muted"), name], aside)
            )
        self.bench.push_screen(Picker("Show learnings by", choices, self._set_filters))

    def _set_filters(self, filters: dict[str, str]) -> None:
        self.filters = filters
        self.reload()
        self.selection_changed()

    def _facets(self, learning: Learning) -> set[tuple[str, str]]:
        facets = {
            ("verdict", verdict_of(learning)),
            ("corridor", learning.origin),
            ("author", learning.author or "unknown"),
        }
        return facets | {("room", room) for room in self.bench.standing.rooms_of(learning)}

    def _passes(self, learning: Learning) -> bool:
        return not self.filters or self._facets(learning).issuperset(self.filters.items())
