"""One-line bars whose pieces can be clicked: the header, History's tabs and the footer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual import events

from palace_tui.runs import Parts, Runs, fitted, runs_of, width_of
from palace_tui.widgets.canvas import Canvas


class Piece(NamedTuple):
    """When the bar is too narrow, the piece with the highest `spare` goes first, and the last of equals."""

    parts: Parts
    click: Callable[[], object] | None = None
    spare: int = 0


_GAP = Piece(())


class Bar(Canvas):
    def __init__(self, *, id: str, ground: str = "paper") -> None:
        super().__init__(id=id)
        self.ground = ground
        self._pieces: Sequence[Piece] = ()

    def show(self, left: Sequence[Piece], right: Sequence[Piece] = ()) -> None:
        pieces = [*left, _GAP, *right]
        if [piece.parts for piece in pieces] != [piece.parts for piece in self._pieces]:
            self.refresh()
        self._pieces = pieces

    def lines_within(self, width: int, height: int) -> list[Runs]:
        return [fitted([run for runs, _ in self._placed(width) for run in runs], width)] * height

    def on_click(self, event: events.Click) -> None:
        edge = self.gutter.left
        for runs, piece in self._placed(self.size.width):
            edge += width_of(runs)
            if event.x < edge:
                if piece.click:
                    self.bench.later(piece.click)
                return

    def _placed(self, width: int) -> list[tuple[Runs, Piece]]:
        pieces = [(runs_of(piece.parts), piece) for piece in self._pieces]
        while (free := width - sum(width_of(runs) for runs, _ in pieces)) < 0:
            spare, index = max((piece.spare, index) for index, (_, piece) in enumerate(pieces))
            if not spare:
                break
            del pieces[index]
        return [([(" " * free, "")] if piece is _GAP else runs, piece) for runs, piece in pieces]
