"""What Search says when it has no hits to show."""

from palace_core import SearchResult
from palace_core.text import plural
from palace_tui.styling.phrases import joined
from palace_tui.styling.runs import Parts
from palace_tui.views.base import BaseView
from palace_tui.views.hits import corrected

_WIDTH = 40  # lines of one length stay aligned when they are centred


def welcome(view: BaseView) -> list[Parts]:
    state, keymap = view.state, view.services.keymap
    if state.failure:
        return [[(state.failure, "bad")]]
    if state.scanning or not state.checked:
        status: Parts = [("Indexing. You can search already.", "muted")]
    elif not state.files:
        status = [("There are no files here yet. Add one, and it is indexed at once.", "muted")]
    else:
        active = sum(not learning.retired for learning in state.learnings)
        counts = (
            plural(state.files, "file"),
            plural(len(state.rooms), "room"),
            plural(active, "learning"),
        )
        status = joined(*((count, "muted") for count in counts))
    waiting = len(state.to_review)
    leave = f"{keymap.key('back')} "
    steps = [
        ("type", "Find code by what it does", ""),
        (leave + keymap.key("rooms"), "See the map of the rooms", ""),
        (leave + keymap.key("verify"), "See what changed on disk", ""),
        (leave + keymap.key("history"), *_history(waiting)),
        (leave + keymap.key("changes"), "Review this branch", ""),
        (keymap.key("jump", typing=True), "Go to a file or a symbol", ""),
        (keymap.key("palette"), "Run any command", ""),
    ]
    return [
        [("◆ ", "accent"), ("Mind Palace", "bold")],
        status,
        [],
        *([(key.rjust(8), "accent"), (f"  {step}".ljust(_WIDTH - 8), style)] for key, step, style in steps),
    ]


def nothing_found(view: BaseView, result: SearchResult, room: str | None) -> list[Parts]:
    lines: list[Parts] = [[(f"Nothing in {room or 'this repository'} matches “{result.query}”.", "bold")], []]
    if not result.index.complete:
        lines.append([("Indexing is still under way, and hits will appear as it goes.", "muted")])
    if result.suggestions:
        lines.append([*view.press("open", "to search for "), (corrected(result), "mark"), "."])
    if room:
        lines.append(view.press("scope", "to search in all rooms."))
    return [
        *lines,
        view.press(
            "regex" if result.regex else "exact",
            f"to look for {'its words' if result.exact else 'the exact text'}.",
        ),
    ]


def _history(waiting: int) -> tuple[str, str]:
    return (
        (f"Review {plural(waiting, 'drifted learning')}", "warn")
        if waiting
        else ("Follow agents and learnings", "")
    )
