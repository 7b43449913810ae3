"""One-line bars whose pieces can be clicked: the header, the breadcrumb, Memory's tabs and the footer."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from palace_tui.messages import RunAction
from palace_tui.styling.runs import Parts, Runs, fitted, runs_of, width_of
from palace_tui.widgets.pane import to_strip


class Piece(NamedTuple):
    """A part of a bar, which runs `action` when clicked. A narrow bar drops the most `expendable` first."""

    parts: Parts
    action: str = ""
    expendable: int = 0


_GAP = Piece(())


class Bar(Widget):
    def __init__(self, *, id: str, background: str = "background") -> None:
        super().__init__(id=id)
        self._background_role = background
        self._pieces: Sequence[Piece] = ()
        self._clicked = "", 0.0  # the last action, and when

    def show(self, left: Sequence[Piece], right: Sequence[Piece] = ()) -> None:
        pieces = [*left, _GAP, *right]
        if [piece.parts for piece in pieces] != [piece.parts for piece in self._pieces]:
            self.refresh()
        self._pieces = pieces

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        line = fitted([run for runs, _ in self._placed(width) for run in runs], width)
        return to_strip(self, line, width, self._background_role)

    def on_click(self, event: events.Click) -> None:
        edge = self.gutter.left
        for runs, piece in self._placed(self.size.width):
            edge += width_of(runs)
            if event.x < edge:
                # The second half of a double click would act on whatever the first has brought up.
                (last, when), self._clicked = self._clicked, (piece.action, event.time)
                is_repeat = last == piece.action and event.time - when < self.app.CLICK_CHAIN_TIME_THRESHOLD
                if piece.action and event.chain == 1 and not is_repeat:
                    self.post_message(RunAction(piece.action))
                return

    def _placed(self, width: int) -> list[tuple[Runs, Piece]]:
        pieces = [(runs_of(piece.parts), piece) for piece in self._pieces]
        while (free := width - sum(width_of(runs) for runs, _ in pieces)) < 0:
            expendable, index = max((piece.expendable, index) for index, (_, piece) in enumerate(pieces))
            if not expendable:
                break
            del pieces[index]
        return [([(" " * free, "")] if piece is _GAP else runs, piece) for runs, piece in pieces]
