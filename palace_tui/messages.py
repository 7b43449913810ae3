"""The messages that views and widgets send to the main screen."""

from collections.abc import Hashable
from dataclasses import dataclass

from textual.message import Message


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
class Visit(Message):
    """Follow a link: show one of the `subjects` or a learning, with the cursor on the row with this key."""

    subject: object
    row: Hashable = None


@dataclass
class DraftChanged(Message):
    """The values of a form that is being filled in, after its name. Empty once the form has closed."""

    draft: tuple[str, ...]
