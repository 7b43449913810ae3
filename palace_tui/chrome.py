"""What the header, History's tabs and the footer say."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from palace_core.text import plural
from palace_tui.phrases import bar
from palace_tui.runs import Part
from palace_tui.widgets.bars import Piece

if TYPE_CHECKING:
    from palace_tui.app import Workbench
    from palace_tui.standing import Standing


def header(bench: Workbench) -> tuple[list[Piece], list[Piece]]:
    standing = bench.standing
    counts = {"verify": (len(standing.stale), "bad"), "history": (len(standing.to_review), "warn")}
    tabs = []
    for id in ("search", "rooms", "verify", "history"):
        count, style = counts.get(id, (0, ""))
        parts = [
            (f" {bench.keymap.key(id)} ", "muted"),
            (f"{id.title()} ", ""),
            (f"({count:,}) " * bool(count), style),
        ]
        if bench.view.section == id.title():
            parts = [(words, "tab") for words, _ in parts]
        tabs.append(Piece([" ", *parts], partial(bench.perform, id)))
    facts = [
        Piece([(f" {standing.name}", "bold"), (" ·", "faint")], spare=1),
        Piece(
            [(f" {plural(standing.files, 'file')}", "muted"), (" ·", "faint")] * bool(standing.files), spare=3
        ),
    ]
    verify = partial(bench.perform, "verify")
    if step := standing.scanning:
        share = step.done / (step.total or 1)
        facts.append(Piece([" ", *bar(share, 12, "accent")], verify, spare=2))
        return tabs, [*facts, Piece([(f" scanning {share:.0%} ", "accent")], verify)]
    return tabs, [*facts, Piece([" ", _state(standing), " "], verify)]


def history_tabs(bench: Workbench) -> list[Piece]:
    standing = bench.standing
    active = sum(not learning.retired for learning in standing.learnings)
    tabs = (("Review", len(standing.to_review), "warn"), ("Learnings", active, "muted"), ("Sessions", 0, ""))
    pieces = [Piece([" "])]
    for view, (name, count, style) in zip(bench.history, tabs, strict=True):
        here = view is bench.view
        parts: list[Part] = [
            (" ▸ " if here else "   ", "accent"),
            (name, "bold" if here else "muted"),
            (f" {count:,}" * bool(count), style or ""),
            " ",
        ]
        pieces.append(Piece(parts, partial(bench.show, view)))
    return pieces


def footer(bench: Workbench) -> tuple[list[Piece], list[Piece]]:
    def hint(wanted: str, spare: int) -> Piece:
        """`wanted` is an action's id, and after a colon a label to use instead of its own."""
        id, _, label = wanted.partition(":")
        key = bench.key("up") + bench.key(id) if id == "down" else bench.key(id)
        parts = [(f" {key}", "accent"), (f" {label or bench.keymap.actions[id].label} ", "muted")]
        return Piece(parts if key else (), partial(bench.perform, id), spare)

    zoomed = ["zoom:zoom out"] if bench.base.maximized else []
    wanted = [*zoomed, *(one for one in bench.view.hints() if not (zoomed and one == "zoom"))]
    left = [hint(one, 1 if count < 5 else 3) for count, one in enumerate(wanted)]
    return left, [hint("help", 0), hint("palette", 2)]


def _state(standing: Standing) -> Part:
    if standing.failure:
        return "✗ error", "bad"
    if standing.checking or not standing.checked:
        return "○ checking", "muted"
    return (f"● {len(standing.stale):,} stale", "bad") if standing.stale else ("✓ fresh", "good")
