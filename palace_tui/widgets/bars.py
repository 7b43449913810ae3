"""One-line bars whose pieces can be clicked: the header, History's tabs and the footer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from palace_tui.phrases import Parts, text_of
from palace_tui.widgets.pane import strip_of


class Piece(NamedTuple):
    """When the bar is too narrow, the piece with the highest `spare` goes first, and the last of equals."""

    parts: Parts
    click: Callable[[], object] | None = None
    spare: int = 0


class Bar(Widget):
    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self._left: Sequence[Piece] = ()
        self._right: Sequence[Piece] = ()

    def show(self, left: Sequence[Piece], right: Sequence[Piece] = ()) -> None:
        if [piece.parts for piece in (*left, *right)] != [
            piece.parts for piece in (*self._left, *self._right)
        ]:
            self.refresh()
        self._left, self._right = left, right

    def render_line(self, y: int) -> Strip:
        text = Text(end="").join(text for text, _ in self._placed())
        return strip_of(text, self.size.width, self.app.console, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for text, piece in self._placed():
            edge += text.cell_len
            if event.x < edge:
                if piece.click:
                    self.app.call_later(piece.click)
                return

    def _placed(self) -> list[tuple[Text, Piece]]:
        gap = Piece(())
        pieces = [(text_of(piece.parts), piece) for piece in (*self._left, gap, *self._right)]
        while (free := self.size.width - sum(text.cell_len for text, _ in pieces)) < 0:
            spare, index = max((piece.spare, index) for index, (_, piece) in enumerate(pieces))
            if not spare:
                break
            del pieces[index]
        return [(Text(" " * free) if piece is gap else text, piece) for text, piece in pieces]
