"""The navigation history across all views. Back and forward return to the line that was left."""

from dataclasses import dataclass

from palace_tui.views.base import View, ViewPosition
from palace_tui.widgets.bars import Piece

_MOST_STOPS = 200


@dataclass
class Stop:
    """A view, and how it stood when it was left. `is_link` is false for one chosen in the header."""

    view: View
    is_link: bool = False
    label: str = ""
    subject: object = None
    position: ViewPosition | None = None


class Trail:
    def __init__(self, view: View) -> None:
        self.stops = [Stop(view)]
        self.at = 0

    @property
    def current(self) -> Stop:
        return self.stops[self.at]

    @property
    def origin(self) -> int:
        """The index of the latest stop, up to the current one, that was not reached by a link."""
        return next((index for index in range(self.at, 0, -1) if not self.stops[index].is_link), 0)

    def add(self, view: View, *, is_link: bool) -> None:
        """Add a new stop after the current one and move to it, dropping any stops that were ahead."""
        self._leave()
        self.stops = [*self.stops[: self.at + 1], Stop(view, is_link)][-_MOST_STOPS:]
        self.at = len(self.stops) - 1

    def move_to(self, index: int) -> Stop:
        self._leave()
        self.at = index
        return self.current

    def breadcrumb(self) -> list[Piece]:
        """Return the origin, and a piece for each link that was followed from it."""
        origin, pieces = self.origin, list[Piece]()
        for index, stop in enumerate(self.stops[origin:], origin):
            if index > origin and not stop.is_link:
                break
            is_here = index == self.at
            style = "bold accent" if is_here else "" if index < self.at else "faint"
            parts = [(" › " if pieces else " ", "faint"), (stop.view.label if is_here else stop.label, style)]
            pieces.append(Piece(parts, f"stop({index})", abs(index - self.at) if pieces else 0))
        return pieces

    def _leave(self) -> None:
        stop, view = self.current, self.current.view
        stop.label, stop.subject, stop.position = view.label, view.subject, view.position()
