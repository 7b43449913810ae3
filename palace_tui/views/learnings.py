"""Two tabs of Memory: In doubt, for the learnings whose code has changed, and the list of them all."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Container

from palace_core import Learning
from palace_core.errors import NotFoundError
from palace_core.present.learnings import status
from palace_core.text import plural, shorten
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.pages.cards import drift_row, learning_card, learning_changes, learning_row
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.phrases import badge
from palace_tui.styling.runs import Part
from palace_tui.views.base import View
from palace_tui.widgets.bars import Bar, Piece
from palace_tui.widgets.page import Page, paragraphs, text_line
from palace_tui.widgets.rows import ListPane, ListRow, group_row
from palace_tui.workers import in_thread, latest

_QUESTIONS = {
    "drifted": (
        "Still true?",
        {"confirm": "yes", "reword": "reword", "anchor": "re-anchor", "retire": "retire"},
    ),
    "orphaned": ("What now?", {"anchor": "re-anchor it", "retire": "retire it"}),
}
_MOST_EXPLAINED = 30  # rows whose commits are looked up before the cursor reaches them
_FACETS = ("kind", "verdict", "room", "author", "origin")


class _LearningList(View):
    section = "Memory"

    def __init__(self, services: Services, title: str, stack_below: int) -> None:
        super().__init__(services)
        self.main = ListPane(title, classes="learnings", stack_below=stack_below, wrap=3)
        self.card = Page(classes="card")
        self.question = Bar(id="question")
        self._explained: dict[Learning, Learning] = {}

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self.main
            yield Container(self.card, self.preview, self.question, classes="second")

    def inputs(self, state: WorkspaceState) -> object:
        return state.learnings, state.room_of, state.version

    def show_selected(self) -> None:
        learning = self.item
        self.set_class(not self.main.rows, "-blank")
        if not isinstance(learning, Learning):
            self.show_group()
            return
        self.card.show(learning_card(learning), learning.id)
        self.card.set_title(learning.kind.title())
        self.ask(*_QUESTIONS.get(status(learning).text, ("", {})))
        if learning.verdict in ("drifted", "orphaned", "unknown"):
            self._show_changes(learning)
            if learning not in self._explained:
                self._explain(learning)
        elif location := self.location_of(learning):
            self.preview.show_code(location)
        elif learning.anchors:
            self.preview.show_nothing([(f"Its code is in {learning.origin}.", "muted")])
        else:
            self.preview.show_nothing(
                [("It is about no particular code.", "muted")],
                self.press("anchor", "to anchor it."),
            )

    def _show_changes(self, learning: Learning) -> None:
        title = "Its code is gone" if learning.verdict == "orphaned" else "What changed in its code"
        self.preview.show_slow_page(title, partial(learning_changes, self.explained(learning)), learning.id)

    def show_group(self) -> None:
        """Fill the other panes while the cursor is on a folded group."""
        self.card.show(())
        self.ask("", {})
        self.preview.show_nothing(self.press("fold", "to unfold it."))

    def on_hide(self) -> None:
        self._explained.clear()  # what was uncommitted may be committed by the time that it is next shown

    def explained(self, learning: Learning) -> Learning:
        """Return the learning with its commits and successors, if they have been looked up."""
        return self._explained.get(learning, learning)

    @latest
    async def _explain(self, selected: Learning) -> None:
        """Look up the selected learning's commits and, among those in doubt, the first rows' too."""
        others = self.state.in_doubt[:_MOST_EXPLAINED] if isinstance(self, InDoubtView) else ()
        for learning in (selected, *others):
            if learning not in self._explained:
                try:
                    self._explained[learning] = await in_thread(self.palace.learnings.get, learning.id)
                except NotFoundError:  # it has just been forgotten
                    self._explained[learning] = learning
                self.reload()
                if learning == self.item:
                    self._show_changes(learning)

    def ask(self, question: str, answers: dict[str, str]) -> None:
        """Show a question, with a button for each action that answers it."""
        buttons = [
            Piece([" ", (f" {self.key(id)} ", "tab"), f" {answer} "], id) for id, answer in answers.items()
        ]
        self.question.set_class(not question, "-empty")
        self.question.show([Piece([(f" {question} ", "bold")], expendable=1), *buttons])


class InDoubtView(_LearningList):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "In doubt", 999)  # the change and its commit always get a line

    def reload(self) -> None:
        waiting = self.state.in_doubt
        rows = {learning: drift_row(self.explained(learning))._replace(item=learning) for learning in waiting}
        minor = [row for learning, row in rows.items() if learning.minor]
        folded = [group_row("minor", "Minor drifts", minor, "muted", open=False)] if minor else []
        self.main.show([*(row for learning, row in rows.items() if not learning.minor), *folded])
        self.main.set_title("In doubt", f"{len(waiting)} left" if waiting else "")
        self.main.set_placeholder(
            [("✓ ", "good"), ("No learning is in doubt", "bold")],
            [("When code changes under a learning, the two appear here side by side.", "muted")],
            [],
            self.press("next_tab", "for all learnings."),
        )

    def show_group(self) -> None:
        minor = [learning for learning in self.state.in_doubt if learning.minor]
        self.card.set_title(plural(len(minor), "minor drift"))
        self.card.show(paragraphs("The code under these changed, but not in what it does.", "bold"))
        lines = [
            line
            for learning in minor
            for line in (
                text_line(shorten(learning.content, 200), gutter=[("▲ ", "warn")]),
                text_line((", ".join(learning.minor_kinds), "muted"), gutter=["  "]),
            )
        ]
        self.preview.show_page("What changed in their code", lines)
        self.ask("All still true?", {"confirm_minor": "yes", "fold": "go through them"})

    def hints(self) -> Sequence[str]:
        if not self.main.rows:
            return ("undo", "next_tab", "find")
        minor = ("confirm_minor",) if any(learning.minor for learning in self.state.in_doubt) else ()
        if self.item is None:
            return (*minor, "fold:unfold", "undo", "next_tab")
        return (*self.note_hints()[:5], *minor, "commits", "edit:code", "next_tab")


class LearningsView(_LearningList):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "Learnings", 74)
        self.filters: dict[str, str] = {}

    def reload(self) -> None:
        everything = self.state.learnings
        shown = [learning for learning in everything if self._passes(learning)]
        shown.sort(key=lambda learning: (not learning.retired, learning.created_at), reverse=True)
        self.main.show(_timeline(shown) if "kind" in self.filters else list(map(learning_row, shown)))
        title = " · ".join(["Learnings", *self.filters.values()])
        count = f"{len(shown):,} of {len(everything):,}" if self.filters else plural(len(shown), "learning")
        self.main.set_title(title, count if everything else "")
        if everything:
            self.main.set_placeholder(
                [("No learning passes these filters", "bold")],
                [],
                self.press("back", "to clear them."),
            )
        else:
            self.main.set_placeholder(
                [("Nothing has been learned yet", "bold")],
                [("A learning is a note that is checked against the code it is about.", "muted")],
                [],
                self.press("note", "on any code to write one, or let an agent do it."),
            )

    def open(self, subject: object) -> None:
        assert isinstance(subject, Learning)
        self._set_filters({})
        self.focus_on(self.main)
        self.select_learning(subject)

    def hints(self) -> Sequence[str]:
        return (
            *(("filter",) if self.state.learnings else ("note",)),
            *self.note_hints(),
            "next_tab",
        )

    def step_back(self) -> bool:
        if super().step_back():
            return True
        filtered = bool(self.filters)
        self._set_filters({})
        return filtered

    def choose_filter(self) -> None:
        counts = Counter(pair for learning in self.state.learnings for pair in self._facets(learning))
        choices: list[Choice] = [Choice({}, ["Everything"])]
        for facet, value in sorted(counts, key=lambda pair: (_FACETS.index(pair[0]), pair[1])):
            on = self.filters.get(facet) == value
            others = {name: kept for name, kept in self.filters.items() if name != facet}
            name: Part = badge(value) if facet == "verdict" else value
            aside = [("✓ " if on else "", "good"), (str(counts[facet, value]), "muted")]
            choices.append(
                Choice(others if on else {**others, facet: value}, [(f"{facet:<10}", "muted"), name], aside)
            )
        self.app.push_screen(Picker("Show learnings by", choices, self._set_filters))

    def _set_filters(self, filters: dict[str, str]) -> None:
        self.filters = filters
        self.reload()
        self.selection_changed()

    def _facets(self, learning: Learning) -> set[tuple[str, str]]:
        facets = {
            ("kind", learning.kind),
            ("verdict", status(learning).text),
            ("origin", learning.origin),
            ("author", learning.author or "unknown"),
        }
        return facets | {("room", room) for room in self.state.rooms_of(learning)}

    def _passes(self, learning: Learning) -> bool:
        return not self.filters or self._facets(learning).issuperset(self.filters.items())


def _timeline(learnings: Sequence[Learning]) -> list[ListRow]:
    """Return the learnings newest first, under the day on which each was written."""
    ordered = sorted(learnings, key=lambda learning: learning.created_at, reverse=True)
    return [
        group_row(day, day, list(map(learning_row, group)))
        for day, group in groupby(ordered, lambda learning: learning.created_at[:10])
    ]
