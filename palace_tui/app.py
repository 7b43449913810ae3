"""The workbench: its views, the links between them, and what they all need."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.screen import Screen
from textual.widget import Widget

from palace_core.errors import InputError, PalaceError
from palace_core.text import printable, shorten, storable
from palace_tui import chrome
from palace_tui.actions.code import CodeActions
from palace_tui.actions.general import GeneralActions
from palace_tui.actions.learnings import LearningActions
from palace_tui.clipboard import copy_on_desktop
from palace_tui.dialogs.base import Dialog
from palace_tui.editor import editor_for, in_browser
from palace_tui.jobs import Jobs
from palace_tui.keys import VIEW_SECTIONS, Keymap
from palace_tui.live import Live
from palace_tui.spots import Spot
from palace_tui.themes import DEFAULT, Theme, load_themes
from palace_tui.tidying import Tidier
from palace_tui.views.base import View
from palace_tui.views.learnings import LearningsView, ReviewView
from palace_tui.views.rooms import RoomsView
from palace_tui.views.search import SearchView
from palace_tui.views.sessions import SessionsView
from palace_tui.views.verify import VerifyView
from palace_tui.widgets.bars import Bar
from palace_tui.widgets.box import Box
from palace_tui.widgets.ground import Floor

if TYPE_CHECKING:
    from palace_core import Learning, Palace, SymbolReport

_TICK = 30  # seconds


class Workbench(App[None], inherit_bindings=False):
    CSS_PATH = "workbench.tcss"
    TITLE = "Mind Palace"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    AUTO_FOCUS = None
    ALLOW_IN_MAXIMIZED_VIEW = "#header, #footer, ToastRack"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012

    def __init__(self, palace: Palace, query: str = "") -> None:
        super().__init__()
        self.animation_level = "none"
        self.palace = palace
        settings = palace.settings()
        self.keymap = Keymap(settings.keys)
        self.themes, broken = self.read_themes()
        self._troubles = [*broken, *self.keymap.problems]
        if settings.theme not in self.themes:
            self._troubles.append(
                f"There is no theme {settings.theme!r}. The themes are: {', '.join(self.themes)}."
            )
        self.wear(settings.theme)

        self.jobs = Jobs(self.later, self.warn)
        self.live = Live(
            palace,
            settings,
            lambda: self.later(self._follow),
            lambda why: self.later(partial(self.warn, why)),
        )
        self.standing = self.live.standing
        self.search = SearchView(self, query)
        self.rooms = RoomsView(self)
        self.verify = VerifyView(self)
        self.review, self.learnings, self.sessions = ReviewView(self), LearningsView(self), SessionsView(self)
        self.history: tuple[View, ...] = (self.review, self.learnings, self.sessions)
        self.view: View = self.search
        self.header, self.tabs, self.footer = (
            Bar(id="header", ground="bar"),
            Bar(id="tabs"),
            Bar(id="footer", ground="bar"),
        )
        self.last_tab: View | None = None
        self._trail: list[View] = []  # the views that links were followed from
        self._tidier = Tidier()
        self._performers = (CodeActions(self), LearningActions(self), GeneralActions(self))

    def get_default_screen(self) -> Floor:
        return Floor(id="_default")

    def compose(self) -> ComposeResult:
        yield from (self.header, self.tabs)
        for view in (self.search, self.rooms, self.verify, *self.history):
            view.display = view is self.view
            yield view
        yield self.footer

    def on_mount(self) -> None:
        self.show(self.search)
        self.call_after_refresh(self._begin)
        self.set_interval(_TICK, self._tick)
        for trouble in self._troubles:
            self.warn(trouble)

    def _begin(self) -> None:
        """What can wait until something has been painted."""
        self.live.start()
        self.jobs.ask("imports", partial(import_module, "palace_tui.widgets.writer"), str)

    def on_unmount(self) -> None:
        self.live.stop()

    @property
    def base(self) -> Screen[object]:
        """The screen of the views, whatever dialog is above it."""
        return self.screen_stack[0]

    # Keys and actions

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and self.screen_stack:
            self.app_focus = True
            self.live.give_way()
            await self._take_key(event)
            self._tidier.pressed()
        else:
            await super().on_event(event)

    async def _take_key(self, event: events.Key) -> None:
        """Each key has its whole effect here. Through widgets' queues, a burst of them can change order."""
        character = event.character if event.is_printable else None
        key, screen = character if character and character != " " else event.key, self.screen
        if isinstance(screen, Dialog):
            await screen.ready.wait()
            if screen.take_key(key):
                return
        elif action := self.keymap.find(key, self.view.section, typing=self._typing):
            self.perform(action.id)
            return
        if write := getattr(screen.focused, "write", None):
            if character:
                write(character)
            elif editing := screen.active_bindings.get(event.key):
                await self.run_action(editing.binding.action, editing.node)
            if self._typing and screen is self.base:
                self.guarded(self.search.on_input_changed)

    def perform(self, id: str) -> None:
        section = self.keymap.actions[id].section
        if section in VIEW_SECTIONS and section != self.view.section:  # chosen from the palette
            self.perform(section.lower())
        performer = next(one for one in (self.view, *self._performers) if hasattr(one, f"do_{id}"))
        self.guarded(getattr(performer, f"do_{id}"))

    def key(self, id: str) -> str:
        """The key that would perform an action now."""
        return self.keymap.key(id, typing=self._typing) or ("" if self._typing else self.keymap.key(id))

    # Views, and the links between them

    def show(self, view: View, *, trail: list[View] | None = None) -> None:
        self.base.minimize()
        self._trail = trail or []
        before, self.view = self.view, view
        view.display = True
        self.tabs.display = view in self.history
        self.last_tab = view if view in self.history else self.last_tab
        self._follow()
        self.focus_on(view.last_focus if view.last_focus in view.panes() else view.main)
        before.display = before is view

    def go_back(self) -> None:
        if self._trail and not self._typing and not self.view.is_aside():
            self.show(self._trail.pop(), trail=self._trail)
        else:
            self.view.step_back()

    def show_search(self, **question: object) -> None:
        self._link(self.search)
        self.search.ask(**question)
        self.focus_on(self.search.main if "query" in question else self.search.box)

    def show_uses(self, report: SymbolReport) -> None:
        self._link(self.search)
        self.search.show_uses(report)

    def show_room(self, room: str, spot: Spot) -> None:
        self._link(self.rooms)
        self.rooms.reveal(room, spot)

    def show_learning(self, learning: Learning) -> None:
        self._link(self.learnings)
        self.learnings.reveal(learning)

    def focus_on(self, widget: Widget | None) -> None:
        if widget and self.view in widget.ancestors:
            if self.base.maximized not in (None, widget):
                self.base.minimize()
            self.base.set_focus(widget, scroll_visible=False)
            self.view.focused_on(widget)
            self.update_footer()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self.screen_stack and event.widget is self.base.focused:
            self.guarded(partial(self.focus_on, event.widget))

    def on_descendant_blur(self) -> None:
        """A pane that is hidden, for want of room or of rows, passes the focus on."""
        if self.screen_stack and self.app_focus and self.base.focused is None:
            self.guarded(partial(self.focus_on, self.view.main))

    def update_footer(self) -> None:
        self.footer.show(*chrome.footer(self))

    # Services

    def later(self, work: Callable[[], object]) -> None:
        """Run something on the interface's thread. Any thread may ask."""
        self.call_later(self.guarded, work)

    def tell(self, message: str, *, title: str = "") -> None:
        self.clear_notifications()
        self.notify(printable(message), title=title, timeout=4, markup=False)

    def warn(self, trouble: Exception | str) -> None:
        message = str(trouble)
        if isinstance(trouble, Exception) and not isinstance(trouble, PalaceError):
            if os.environ.get("PALACE_DEBUG"):
                raise trouble
            message = f"Unexpected {type(trouble).__name__}: {trouble}. PALACE_DEBUG=1 gives the details."
        message = printable(shorten(message, 400))
        if all(shown.message != message for shown in self._notifications):
            mild = isinstance(trouble, InputError)
            self.notify(
                message, severity="warning" if mild else "error", timeout=4 if mild else 8, markup=False
            )

    def read_themes(self) -> tuple[dict[str, Theme], list[str]]:
        return load_themes(truecolor=self.console.color_system != "256")

    def wear(self, name: str) -> None:
        self.look = self.themes.get(name, self.themes[DEFAULT])
        theme = self.look.for_textual()
        edited = theme.name == self.theme and theme != self.current_theme
        self.register_theme(theme)
        self.theme = theme.name
        if edited:
            self.mutate_reactive(App.theme)

    def copy(self, text: str, shown: str = "") -> None:
        text = storable(text)
        self.copy_to_clipboard(text)
        if not (self.is_headless or in_browser()):
            threading.Thread(target=copy_on_desktop, args=[text], daemon=True).start()
        self.tell(shown or shorten(text, 200), title="Copied")

    def edit(self, spot: Spot, *, dry: bool = False) -> None:
        """Open the editor or, if `dry`, only fail as opening it would."""
        path = self.palace.root / spot.path
        launch = editor_for(path, spot.line or 1)
        if not path.resolve().is_relative_to(self.palace.root.resolve()):
            raise InputError(f"{spot.path} leads outside the repository, so it is not opened.")
        if not path.exists():
            raise InputError(f"{spot.path} has been deleted.")
        if dry:
            return
        try:
            if launch.windowed or self.is_headless:
                launch.start(self.palace.root)
            else:
                with self.suspend():
                    failure = launch.run(self.palace.root)
                if failure:
                    self.warn(failure)
        except SuspendNotSupported:
            raise InputError("This terminal cannot be handed to an editor. Copy the path instead.") from None
        self.live.read_again()

    @property
    def _typing(self) -> bool:
        return isinstance(self.base.focused, Box)

    def _link(self, view: View) -> None:
        if view is not self.view:
            self.show(view, trail=[*self._trail, self.view])

    def _tick(self) -> None:
        """Keep `5m ago` true, and collect old garbage while nobody is typing."""
        self.guarded(self._follow)
        self._tidier.tick()

    def _follow(self) -> None:
        self.standing = self.live.standing
        self.header.show(*chrome.header(self))
        self.tabs.show(chrome.history_tabs(self))
        self.view.follow()
        self.update_footer()

    def guarded(self, work: Callable[[], object]) -> None:
        """Do something now. An error becomes a notification."""
        if self.is_running and self.screen_stack and not self._exit:
            try:
                work()
            except Exception as error:
                self.warn(error)
