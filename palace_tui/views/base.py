"""What all views share: a selection that actions apply to, moving about, and returning to a position."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from textual.containers import Container
from textual.widget import Widget

from palace_core import ChangedFile, ChangedSymbol, DocReference, Learning, Reason, UndoneFix
from palace_core.errors import InputError
from palace_core.location import Location
from palace_core.text import shorten
from palace_tui.keys import bindings
from palace_tui.messages import RunAction, SelectionChanged, Visit
from palace_tui.notices import reporting
from palace_tui.pages.cards import learning_key, learning_location
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.runs import Marks, Part
from palace_tui.subjects import Reading
from palace_tui.views.notes import Notes
from palace_tui.views.preview import Cursor, Preview
from palace_tui.widgets.line_input import LineInput
from palace_tui.widgets.pane import Pane
from palace_tui.widgets.rows import ListPane

_FAR = 10**9


class ViewPosition(NamedTuple):
    """Where the focus and each cursor of a view were. A list has the key of its row, and its folds."""

    focus: Widget | None
    current_list: ListPane | None
    lists: Mapping[ListPane, tuple[Hashable, Mapping[Hashable, bool]]]
    cursor: Cursor | None


class View(Container):
    """The base of all views. `section` names its actions in the table of keys; `main` is its main list.

    In a view with `notes`, that list follows the selected code.
    """

    BINDINGS = bindings("Moving")
    section: ClassVar[str]
    main: ListPane
    notes: Notes | None = None

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.palace = services.palace
        self.preview = Preview(services)
        self.last_focus: Widget | None = None
        self._last_list: ListPane | None = None
        self._shown: object = self

    @property
    def state(self) -> WorkspaceState:
        return self.services.monitor.state

    @property
    def is_in_front(self) -> bool:
        """Whether this view is the one being shown, with no dialog over it."""
        return self.display and self.screen.is_active

    # For subclasses

    def inputs(self, state: WorkspaceState) -> object:
        """Return the parts of the state that `reload` shows."""
        raise NotImplementedError

    def reload(self) -> None:
        raise NotImplementedError

    def show_selected(self) -> None:
        """Make the other panes follow the selection."""
        raise NotImplementedError

    def hints(self) -> Sequence[str]:
        """Return the actions for the footer, the most useful first."""
        raise NotImplementedError

    def location_of(self, item: object) -> Location | None:
        """Return the code that a row's item is about."""
        if isinstance(item, Learning):
            return learning_location(item)
        if isinstance(item, DocReference | Reason | UndoneFix):
            return Location.at(item.path, item.line)
        if isinstance(item, ChangedSymbol):
            return Location.at(item.path, item.line, symbol=item.name or None)
        if isinstance(item, ChangedFile):
            return Location(item.path)
        return item if isinstance(item, Location) else None

    def match_lines(self) -> Collection[int]:
        """Return the lines of the previewed file that the selected row stands for."""
        return ()

    def intercept(self, action: str) -> bool:
        """Let the view handle an action in its own way. Return True if it did."""
        return False

    def keep_query(self) -> None:
        """Called when the user acts on the selection, so that a search view can save its query."""

    @property
    def subject(self) -> object:
        """The value that `open` needs to show the same content again, or None."""
        return None

    @property
    def label(self) -> str:
        """The view's name in the breadcrumb."""
        return self.section

    def open(self, subject: object) -> None:
        """Show the subject of a link."""
        raise NotImplementedError

    # The trail

    def begin(self, subject: object, row: Hashable) -> None:
        """Show a subject, and select the row with this key once it is listed."""
        self._last_list = self.main.wanted = None
        self.open(subject)
        if row is not None:
            self.main.restore(row, self.main.folds)
        self.selection_changed()

    def position(self) -> ViewPosition:
        lists = {pane: (pane.row and pane.row.key, dict(pane.folds)) for pane in self.query(ListPane)}
        return ViewPosition(self.last_focus, self._last_list, lists, self.preview.cursor)

    def restore(self, position: ViewPosition) -> None:
        for pane, (key, folds) in position.lists.items():
            pane.restore(key, folds)
        self.preview.aim(position.cursor)
        self.focus_on(self.preview.pane if position.focus in self.preview.children else position.focus)
        self._last_list = position.current_list
        self.selection_changed()

    # The selection

    @property
    def current_list(self) -> ListPane:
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
    def location(self) -> Location | None:
        """The selected row's location, or the preview's cursor once the preview shows that code."""
        listed = self.location_of(self.item)
        follows = listed and listed.line and self.preview.is_showing(listed)
        return self.preview.location if follows or self.last_focus is self.preview.code else listed

    def selected_code(self) -> Location:
        self.keep_query()
        if location := self.location:
            return location
        raise InputError("Select a file or a line of code first.")

    def preview_selection(self, marks: Marks | None = None) -> bool:
        """Show the selected record or code in the preview. Returns False if the selection is neither."""
        if self.preview.show_record(self.item):
            return True
        if location := self.location_of(self.item):
            self.preview.show_code(location, marks)
        return location is not None

    def on_pane_moved(self) -> None:
        if self.last_focus is self.preview.code:
            self._follow_cursor()
        else:
            self.preview.aim(None)
            self.selection_changed()

    def on_preview_loaded(self) -> None:
        if self.last_focus is self.preview.code:
            self._follow_cursor()

    def _follow_cursor(self) -> None:
        """Show the notes on the selected code, and record it if the user is reading it."""
        listed = self.location_of(self.item)
        reading = self.last_focus is self.preview.code and self.preview.is_showing(listed)
        if reading and self.preview.location:
            self.services.recorder.read(self.preview.location)
        if self.notes is not None and self.current_list is not self.notes:
            is_typing = isinstance(self.last_focus, LineInput)
            self.notes.follow(self.preview.location if reading else listed, reads_history=not is_typing)
        self.post_message(SelectionChanged())

    def on_list_pane_chosen(self) -> None:
        self.post_message(RunAction("open"))

    def follow_state(self) -> None:
        if (shown := self.inputs(self.state)) != self._shown:
            self._shown = shown
            self.reload()
            self.selection_changed()

    def focus_on(self, widget: Widget | None) -> None:
        if not (widget and self.display and self in widget.ancestors):
            return
        if self.screen.maximized not in (None, widget):
            self.screen.minimize()
        self.screen.set_focus(widget, scroll_visible=False)
        self.last_focus, before = widget, self.last_focus
        if not isinstance(widget, Pane) or isinstance(widget, ListPane):
            self._last_list = widget if isinstance(widget, ListPane) else None
        if widget is not before:
            self.selection_changed()
        self.post_message(SelectionChanged())

    def select_learning(self, learning: Learning) -> None:
        self.follow_state()
        if self.current_list.select(learning_key(learning)):
            self.selection_changed()

    def selection_changed(self) -> None:
        with reporting(self):
            self.show_selected()
        self._follow_cursor()

    def panes(self) -> list[Widget]:
        """Return the panes that can take the focus, in the order that tab goes through."""
        return [
            widget
            for widget in self.query("Pane, LineInput")
            if widget.can_focus and all(node.display for node in widget.ancestors_with_self)
        ]

    def has_step_back(self) -> bool:
        """Whether going back should stay in this view, even if a link led to it."""
        return self.last_focus is self.preview.pane or isinstance(self.last_focus, LineInput)

    def step_back(self) -> bool:
        """Undo the latest step inside the view, if there is one."""
        if self.pane is self.main or not self.main.rows:
            return False
        self.focus_on(self.current_list if self.pane is not self.current_list else self.main)
        return True

    def key(self, id: str) -> str:
        """Return the key that would run an action now, or nothing if there is none."""
        return self.services.keymap.key(id, typing=isinstance(self.last_focus, LineInput))

    def press(self, id: str, rest: str) -> list[Part]:
        """Return the sentence `Press KEY rest`."""
        return ["Press ", (self.key(id) or "the palette", "accent"), f" {rest}"]

    def code_hints(self) -> tuple[str, ...]:
        """Return the footer's actions for code. They name what they would act on."""
        code = self.preview.code
        if self.last_focus is not code:
            return "trace", "calls", "commits", "edit", "note", "definition", "copy", "uses", "blame"
        follow = (f"definition:go to {shorten(code.target.text, 24)}",) if code.target else ()
        about: tuple[str, ...] = ("trace", "calls", "commits")
        if code.picked:
            about = ("trace:trace it", "calls:its callers", "uses:its uses", "next_match:its next use")
        return *follow, "right:pick a name", *about, "back", "blame", "note", "edit", "copy", "wrap", "zoom"

    def note_hints(self) -> tuple[str, ...]:
        """Return the footer's actions for the selected learning or reason, if one is selected."""
        item = self.item
        if isinstance(item, Reason | UndoneFix):
            return "note:keep it as a learning", "open:show its source", "copy", "back"
        if not isinstance(item, Learning):
            return ()
        if item.retired:
            return "retire:restore", "undo"
        if item.verdict == "orphaned":
            return "anchor", "retire", "reword", "undo"
        return "confirm", "reword", "anchor", "retire", "undo", "share", "promote"

    # Actions

    def action_next_pane(self, step: int = 1) -> None:
        self.screen.minimize()
        panes, focused = self.panes(), self.screen.focused
        here = panes.index(focused) if focused in panes else -step
        self.focus_on(panes[(here + step) % len(panes)])

    def action_previous_pane(self) -> None:
        self.action_next_pane(-1)

    def action_down(self) -> None:
        self.pane.move(1)

    def action_up(self) -> None:
        self.pane.move(-1)

    def action_page_down(self) -> None:
        self.pane.move(max(self.pane.size.height - 1, 2))

    def action_page_up(self) -> None:
        self.pane.move(-max(self.pane.size.height - 1, 2))

    def action_top(self) -> None:
        self.pane.move(-_FAR)

    def action_bottom(self) -> None:
        self.pane.move(_FAR)

    def action_left(self) -> None:
        self.pane.sideways(-1)

    def action_right(self) -> None:
        self.pane.sideways(1)

    def action_fold(self) -> None:
        if isinstance(self.pane, ListPane):
            self.pane.fold()

    def action_scroll_down(self) -> None:
        self.preview.pane.scroll_to_line(self.preview.pane.scroll_offset.y + 3)

    def action_scroll_up(self) -> None:
        self.preview.pane.scroll_to_line(self.preview.pane.scroll_offset.y - 3)

    def action_open(self) -> None:
        """Go from a list to its preview, and from there to the editor."""
        pane = self.pane
        if not isinstance(pane, ListPane):
            if self.location:
                self.post_message(RunAction("edit"))
        elif isinstance(pane.item, Learning) and self.section != "Memory":
            self.post_message(Visit(pane.item))
        elif isinstance(pane.item, Reason | UndoneFix):
            reason = pane.item.reason if isinstance(pane.item, UndoneFix) else pane.item
            reading = Reading(
                Location.at(pane.item.path, pane.item.line), "history" if reason.commit else "code"
            )
            self.post_message(Visit(reading, reason.commit))
        elif pane.row and pane.row.children and (pane.item is None or self.notes is None):
            pane.fold()
        elif pane.row:
            self.focus_on(self.preview.pane)
