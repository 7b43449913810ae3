"""What all dialogs share."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from palace_tui.widgets.page import Page


def keys(**actions: str) -> list[BindingType]:
    """Return a dialog's fixed bindings, given as action=keys. `keys.bindings` explains their priority."""
    return [Binding(key, action, priority=True) for action, key in actions.items()]


def moves(steps: dict[int, str]) -> list[BindingType]:
    """Return bindings to `action_move`, given the keys for each step."""
    return keys(**{f"move({step})": key for step, key in steps.items()})


class Dialog(ModalScreen[None], inherit_bindings=False):
    BINDINGS = keys(cancel="escape,ctrl+c")

    def action_cancel(self) -> None:
        self.close()

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_cancel()


class PageDialog(Dialog):
    """A page to scroll through."""

    BINDINGS = moves(
        {
            1: "down,j",
            -1: "up,k",
            15: "pagedown,space,ctrl+d",
            -15: "pageup,ctrl+u",
            9999: "end,G",
            -9999: "home,g",
        }
    )

    def __init__(self) -> None:
        super().__init__()
        self.page = Page(classes="dialog")

    def compose(self) -> ComposeResult:
        yield self.page

    def action_move(self, step: int) -> None:
        self.page.move(step)
