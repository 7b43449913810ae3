"""What the header, Memory's tabs and the footer say."""

from palace_core.text import plural, shorten
from palace_tui.keys import TABS, Keymap
from palace_tui.state import WorkspaceState
from palace_tui.styling.phrases import bar
from palace_tui.styling.runs import Part
from palace_tui.views.base import View
from palace_tui.widgets.bars import Piece

_PAIRS = {"down": "up", "right:pick a name": "left", "scroll_down": "scroll_up"}  # hints that show two keys


def header(state: WorkspaceState, keymap: Keymap, section: str) -> tuple[list[Piece], list[Piece]]:
    tabs = []
    for name, id in TABS.items():
        styles = ("tab", "tab") if name == section else ("muted", "")
        tabs.append(Piece([(f" {keymap.key(id)} ", styles[0]), (f"{name} ", styles[1])], id))
    facts = [
        Piece([(f" {state.name}", "bold"), (" ·", "faint")], expendable=2),
        Piece(
            [(f" {plural(state.files, 'file')}", "muted"), (" ·", "faint")] * bool(state.files), expendable=3
        ),
    ]
    if session := state.session:
        goal = shorten(session.goal or "session", 28)
        facts[:0] = Piece([(" ●", "good")], "session", 1), Piece([f" {goal}", (" ·", "faint")], "session", 2)
    if linking := state.linking:
        facts.insert(0, Piece([(f" linking {linking.done / linking.total:.0%} ", "muted")], expendable=1))
    if waiting := len(state.in_doubt):
        facts.append(Piece([(f" ▲ {waiting:,}", "bold warn")], "review"))
        facts.append(Piece([(" in doubt", "warn"), (" ·", "faint")], "review", expendable=1))
    if step := state.scanning:
        share = step.done / (step.total or 1)
        facts.append(Piece([" ", *bar(share, 12, "accent")], "verify", expendable=3))
        return tabs, [*facts, Piece([(f" scanning {share:.0%} ", "accent")], "verify")]
    return tabs, [*facts, Piece([" ", _state(state), " "], "verify")]


def memory_tabs(state: WorkspaceState, current: int) -> list[Piece]:
    active = sum(not learning.retired for learning in state.learnings)
    tabs = (("In doubt", len(state.in_doubt), "warn"), ("Learnings", active, "muted"), ("Sessions", 0, ""))
    pieces = [Piece([" "])]
    for index, (name, count, style) in enumerate(tabs):
        here = index == current
        parts: list[Part] = [
            (" ▸ " if here else "   ", "accent"),
            (name, "bold" if here else "muted"),
            (f" {count:,}" * bool(count), style or ""),
            " ",
        ]
        pieces.append(Piece(parts, f"tab({index})"))
    return pieces


def footer(view: View, *, zoomed: bool) -> tuple[list[Piece], list[Piece]]:
    def hint(wanted: str, expendable: int) -> Piece:
        """Return a footer hint. `wanted` is an action's id, optionally followed by `:` and a label."""
        id, _, label = wanted.partition(":")
        key = view.key(_PAIRS[wanted]) + view.key(id) if wanted in _PAIRS else view.key(id)
        parts = [(f" {key}", "accent"), (f" {label or view.services.keymap.actions[id].label} ", "muted")]
        return Piece(parts if key else (), id, expendable)

    wanted = ["zoom:zoom out"] * zoomed + [
        action for action in view.hints() if not (zoomed and action == "zoom")
    ]
    left = [hint(action, 1 if count < 5 else 3) for count, action in enumerate(wanted)]
    work = [Piece([(f" {doing}… ", "accent")]) for doing in view.state.doing[-1:]]
    return left, [*work, hint("help", 0), hint("palette", 2)]


def _state(state: WorkspaceState) -> Part:
    if state.failure:
        return "✗ error", "bad"
    if state.checking or not state.checked:
        return "○ checking", "muted"
    return (f"● {len(state.stale):,} stale", "bad") if state.stale else ("✓ up to date", "good")
