"""What views and widgets ask of the screen that holds them."""

from dataclasses import dataclass

from textual.message import Message

from palace_core import Learning, SymbolReport
from palace_core.location import Location


class StateChanged(Message):
    """The monitor has published a new `WorkspaceState`."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, StateChanged)


class SelectionChanged(Message):
    """Other actions may apply now, so the footer is out of date."""


@dataclass
class RunAction(Message):
    """Run an action of the view that is shown or of the screen, as if its key had been pressed."""

    action: str


@dataclass
class ShowSearch(Message):
    room: str | None = None
    query: str | None = None


@dataclass
class ShowUses(Message):
    report: SymbolReport


@dataclass
class ShowCode(Message):
    """`aspect` is what to put first: its `code`, its `calls` or its `commits`."""

    location: Location
    aspect: str = "code"


@dataclass
class ShowRoom(Message):
    room: str
    location: Location | None = None


@dataclass
class ShowLearning(Message):
    learning: Learning
