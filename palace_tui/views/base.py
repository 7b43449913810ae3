"""What all views share: a selection that actions apply to, and moving about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual.widget import Widget

from palace_core import Learning
from palace_tui.cards import learning_key
from palace_tui.runs import Part
from palace_tui.spots import Spot, spot_of
from palace_tui.widgets.ground import Group
from palace_tui.widgets.pane import Pane
from palace_tui.widgets.preview import Preview
from palace_tui.widgets.rows import Rows

if TYPE_CHECKING:
    from palace_tui.app import Workbench
    from palace_tui.standing import Standing

_FAR = 10**9
CODE_HINTS = ("edit", "copy", "note", "uses")


class View(Group):
    """`section` names its actions in the table of keys, and `main` is the list that it is mostly about."""

    section: ClassVar[str]
    main: Rows

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.preview = Preview(bench)
        self.preview.code.moved = bench.update_footer
        self.last_focus: Widget | None = None
        self._last_list: Rows | None = None
        self._shown: object = self

    # For subclasses

    def depends(self, standing: Standing) -> object:
        """The parts of the standing that `reload` shows."""
        raise NotImplementedError

    def reload(self) -> None:
        raise NotImplementedError

    def show_selected(self) -> None:
        """Make the other panes follow the selection."""
        raise NotImplementedError

    def hints(self) -> Sequence[str]:
        """The actions for the footer, the most useful first."""
        raise NotImplementedError

    def spot_of(self, item: object) -> Spot | None:
        return item if isinstance(item, Spot) else spot_of(item) if isinstance(item, Learning) else None

    # The selection

    @property
    def current_list(self) -> Rows:
        """The list that has the focus, or had it last."""
        return self._last_list if self._last_list and self._last_list.rows else self.main

    @property
    def pane(self) -> Pane:
        focused = self.screen.focused
        return focused if isinstance(focused, Pane) else self.main

    @property
    def item(self) -> object:
        return self.current_list.item

    @property
    def spot(self) -> Spot | None:
        """The selected row's code or, once the preview has caught up with that, the preview's line."""
        listed = self.spot_of(self.item)
        follows = listed and listed.line and self.preview.is_showing(listed)
        return self.preview.spot if follows or self.last_focus is self.preview.code else listed

    def on_mount(self) -> None:
        for rows in self.query(Rows):
            rows.moved = self.selection_changed
            rows.chosen = lambda: self.bench.perform("open")

    def follow(self) -> None:
        if (shown := self.depends(self.bench.standing)) != self._shown:
            self._shown = shown
            self.reload()
            self.selection_changed()

    def focused_on(self, widget: Widget) -> None:
        self.last_focus, before = widget, self.last_focus
        if not isinstance(widget, Pane) or isinstance(widget, Rows):
            self._last_list = widget if isinstance(widget, Rows) else None
        if widget is not before:
            self.selection_changed()

    def select_learning(self, learning: Learning) -> None:
        if self.current_list.select(learning_key(learning)):
            self.selection_changed()

    def selection_changed(self) -> None:
        self.show_selected()
        self.bench.update_footer()

    def panes(self) -> list[Widget]:
        """What can take the focus, in the order that tab goes through."""
        return [
            widget
            for widget in self.query("Pane, Box")
            if widget.can_focus and all(node.display for node in widget.ancestors_with_self)
        ]

    def is_aside(self) -> bool:
        """Whether going back should stay in this view, even if a link led to it."""
        return self.last_focus is self.preview.pane

    def step_back(self) -> bool:
        """Undo the latest step inside the view, if there is one."""
        if self.pane is self.main or not self.main.rows:
            return False
        self.bench.focus_on(self.current_list if self.pane is not self.current_list else self.main)
        return True

    def learning_hints(self) -> tuple[str, ...]:
        learning = self.item
        if not isinstance(learning, Learning):
            return ()
        if learning.retired:
            return ("retire:restore", "undo")
        if learning.verdict == "orphaned":
            return ("anchor", "retire", "reword", "undo")
        return ("confirm", "reword", "anchor", "retire", "undo", "share", "promote")

    def key(self, id: str) -> Part:
        """An action's key, to name in a sentence."""
        return self.bench.key(id) or "the palette", "accent"

    # Actions

    def do_down(self) -> None:
        self.pane.move(1)

    def do_up(self) -> None:
        self.pane.move(-1)

    def do_page_down(self) -> None:
        self.pane.move(max(self.pane.size.height - 1, 2))

    def do_page_up(self) -> None:
        self.pane.move(-max(self.pane.size.height - 1, 2))

    def do_top(self) -> None:
        self.pane.move(-_FAR)

    def do_bottom(self) -> None:
        self.pane.move(_FAR)

    def do_left(self) -> None:
        self.pane.sideways(-1)

    def do_right(self) -> None:
        self.pane.sideways(1)

    def do_fold(self) -> None:
        if isinstance(self.pane, Rows):
            self.pane.fold()

    def do_scroll_down(self) -> None:
        self.preview.pane.scroll_to_line(self.preview.pane.scroll_offset.y + 3)

    def do_scroll_up(self) -> None:
        self.preview.pane.scroll_to_line(self.preview.pane.scroll_offset.y - 3)

    def do_open(self) -> None:
        """From a list to its preview, and from there to the editor."""
        pane = self.pane
        if not isinstance(pane, Rows):
            if self.spot:
                self.bench.perform("edit")
        elif isinstance(pane.item, Learning) and self.section != "History":
            self.bench.show_learning(pane.item)
        elif pane.row and pane.row.children:
            pane.fold()
        elif pane.row:
            self.bench.focus_on(self.preview.pane)
