"""What Search says when it has no hits to show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from palace_core.text import plural
from palace_tui.phrases import joined
from palace_tui.runs import Parts
from palace_tui.views.hits import corrected

if TYPE_CHECKING:
    from palace_core import SearchResult
    from palace_tui.views.search import SearchView

_WIDTH = 40  # lines of one length stay aligned when they are centred


def welcome(view: SearchView) -> list[Parts]:
    standing, bench = view.bench.standing, view.bench
    if standing.failure:
        return [[(standing.failure, "bad")]]
    if standing.scanning or not standing.checked:
        state: Parts = [("Indexing. You can search already.", "muted")]
    elif not standing.files:
        state = [("There are no files here yet. Add one, and it is indexed at once.", "muted")]
    else:
        active = sum(not learning.retired for learning in standing.learnings)
        counts = (
            plural(standing.files, "file"),
            plural(len(standing.rooms), "room"),
            plural(active, "learning"),
        )
        state = joined(*((count, "muted") for count in counts))
    waiting = len(standing.to_review)
    leave = f"{bench.keymap.key('back')} "
    steps = [
        ("type", "Find code by what it does", ""),
        (leave + bench.keymap.key("rooms"), "Walk through the rooms", ""),
        (leave + bench.keymap.key("verify"), "See what changed on disk", ""),
        (leave + bench.keymap.key("history"), *_history(waiting)),
        (bench.keymap.key("palette"), "Run any command", ""),
    ]
    return [
        [("◆ ", "accent"), ("Mind Palace", "bold")],
        state,
        [],
        *([(key.rjust(8), "accent"), (f"  {step}".ljust(_WIDTH - 8), style)] for key, step, style in steps),
    ]


def nothing_found(view: SearchView, result: SearchResult) -> list[Parts]:
    room = view.question.room
    lines: list[Parts] = [[(f"Nothing in {room or 'this repository'} matches “{result.query}”.", "bold")], []]
    if not result.index.complete:
        lines.append([("Indexing is still under way, and hits will appear as it goes.", "muted")])
    if result.suggestions:
        lines.append(["Press ", view.key("open"), " to search for ", (corrected(result), "mark"), "."])
    if room:
        lines.append(["Press ", view.key("scope"), " to search in all rooms."])
    return [
        *lines,
        ["Press ", view.key("exact"), f" to look for {'its words' if result.exact else 'the exact text'}."],
    ]


def _history(waiting: int) -> tuple[str, str]:
    return (
        (f"Review {plural(waiting, 'drifted learning')}", "warn")
        if waiting
        else ("Follow agents and learnings", "")
    )
