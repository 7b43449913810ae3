"""The screen that holds the views: its header and footer, and the links between the views."""

from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from palace_core.errors import InputError
from palace_core.text import one_line
from palace_tui import chrome, messages
from palace_tui.dialogs.help import Help
from palace_tui.dialogs.jump import jump_picker
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import VIEW_SECTIONS, applies, bindings
from palace_tui.notices import reporting, warn
from palace_tui.services import Services
from palace_tui.themes import load_themes, theme_of, use_theme
from palace_tui.views.base import BaseView
from palace_tui.views.changes import ChangesView
from palace_tui.views.learnings import LearningsView, ReviewView
from palace_tui.views.reader import ReaderView
from palace_tui.views.room_map import MapView
from palace_tui.views.rooms import RoomsView
from palace_tui.views.search import SearchView
from palace_tui.views.sessions import SessionsView
from palace_tui.views.verify import VerifyView
from palace_tui.web.bookmark import Bookmark, bookmark_file, read_bookmark, write_bookmark
from palace_tui.widgets.bars import Bar
from palace_tui.workers import CHANGES, change, in_thread, latest

_TICK = 30  # seconds between redrawing what says `5m ago`


class MainScreen(Screen[None], inherit_bindings=False):
    BINDINGS = bindings("Everywhere", "History")

    def __init__(self, services: Services, query: str) -> None:
        super().__init__()
        self.services = services
        self.search = SearchView(services, query)
        self.map = MapView(services)
        self.rooms = RoomsView(services)
        self.changes = ChangesView(services)
        self.reader = ReaderView(services)
        self.verify = VerifyView(services)
        self.review = ReviewView(services)
        self.learnings = LearningsView(services)
        self.sessions = SessionsView(services)
        self.history: tuple[BaseView, ...] = (self.review, self.learnings, self.sessions)
        self.views = (
            self.search,
            self.map,
            self.verify,
            *self.history,
            self.changes,
            self.rooms,
            self.reader,
        )
        self.view: BaseView = self.search
        self.header = Bar(id="header", background="surface")
        self.tabs = Bar(id="tabs")
        self.footer = Bar(id="footer", background="surface")
        self._last_tab: BaseView = self.sessions
        self._trail: list[BaseView] = []  # the views that links were followed from
        self._bookmark_file = bookmark_file()
        self._bookmark = read_bookmark(self._bookmark_file) if self._bookmark_file else Bookmark(query=query)

    def compose(self) -> ComposeResult:
        for view in self.views:
            view.display = view is self.view
        yield from (self.header, self.tabs, *self.views, self.footer, self.services.monitor)

    def on_mount(self) -> None:
        view, query, room, mode, self.changes.range = self._bookmark
        self.search.ask(query=one_line(query), room=room, mode=mode)
        self.show(self.views[view])
        self.set_interval(_TICK, self.on_state_changed)

    def show(self, view: BaseView, trail: list[BaseView] | None = None) -> None:
        self.minimize()
        self._trail = trail or []
        before, self.view = self.view, view
        if before is self.reader:
            self.reader.leave()
        if before is self.rooms and view is self.map and self.rooms.room_name:
            self.map.reveal(self.rooms.room_name)
        view.display = True
        self.tabs.display = view in self.history
        if view in self.history:
            self._last_tab = view
        self.on_state_changed()
        view.focus_on(view.last_focus if view.last_focus in view.panes() else view.main)
        before.display = before is view

    @property
    def _start(self) -> BaseView:
        """The view that is shown or, for code that was followed, the one that it was followed from."""
        return self._trail[-1] if self.view is self.reader and self._trail else self.view

    def _follow_link(self, view: BaseView) -> None:
        if view is not self.view:
            self.show(view, [*self._trail, self.view])

    def _enter_reader(self) -> None:
        """Switch to the reader. It has one trail, so going back never passes through it twice."""
        if self.view is not self.reader:
            self.reader.origin = self.view.section
            self.show(self.reader, [*(view for view in self._trail if view is not self.reader), self.view])

    def _mark_place(self, file: Path) -> None:
        request, start = (
            self.search.request,
            self.map if self._start in (self.rooms, self.reader) else self._start,
        )
        bookmark = Bookmark(
            self.views.index(start), request.query, request.room, request.mode, self.changes.range
        )
        if bookmark != self._bookmark:
            self._bookmark = bookmark
            self._write_bookmark(file, bookmark)

    @latest
    async def _write_bookmark(self, file: Path, bookmark: Bookmark) -> None:
        await in_thread(write_bookmark, file, bookmark)

    # Messages

    def on_state_changed(self) -> None:
        state = self.services.monitor.state
        self.header.show(*chrome.header(state, self.services.keymap, self._start.section))
        if self.view in self.history:
            self.tabs.show(chrome.history_tabs(state, self.history.index(self.view)))
        with reporting(self):
            self.view.follow_state()
        self.on_selection_changed()

    def on_selection_changed(self) -> None:
        self.footer.show(*chrome.footer(self.view, zoomed=self.maximized is not None))
        if self._bookmark_file:
            self._mark_place(self._bookmark_file)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused:
            self.view.focus_on(event.widget)

    def on_descendant_blur(self) -> None:
        """Pass the focus on when the pane that had it is hidden."""
        if self.app.app_focus and self.focused is None:
            self.view.focus_on(self.view.main)

    async def on_run_action(self, message: messages.RunAction) -> None:
        action = self.services.keymap.actions.get(message.action)
        if action and action.section in VIEW_SECTIONS and action.section != self.view.section:
            await self.run_action(action.section.lower())
        method = f"action_{message.action.partition('(')[0]}"
        target = next((node for node in (self.view, self) if hasattr(node, method)), self.app)
        await self.app.run_action(message.action, target)

    def on_show_search(self, message: messages.ShowSearch) -> None:
        self._follow_link(self.search)
        if message.query is None:
            self.search.ask(room=message.room)
        else:
            self.search.ask(room=message.room, query=message.query, mode="words")
        self.search.focus_on(self.search.box if message.query is None else self.search.main)

    def on_show_uses(self, message: messages.ShowUses) -> None:
        self._follow_link(self.search)
        self.search.show_uses(message.report)

    def on_show_code(self, message: messages.ShowCode) -> None:
        if self.view is not self.reader:
            self.reader.start()
            self._enter_reader()
        self.reader.visit(message.location, message.aspect)

    def on_show_room(self, message: messages.ShowRoom) -> None:
        self._follow_link(self.rooms)
        self.rooms.reveal(message.room, message.location)

    def on_show_learning(self, message: messages.ShowLearning) -> None:
        self._follow_link(self.learnings)
        self.learnings.reveal(message.learning)

    # Actions

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Whether an action applies now. History's keys mean other things in other views."""
        return action not in ("next_tab", "previous_tab", "filter") or self.view in self.history

    def action_search(self) -> None:
        self.show(self.search)

    def action_rooms(self) -> None:
        self.show(self.map)

    def action_verify(self) -> None:
        self.show(self.verify)

    def action_changes(self) -> None:
        self.show(self.changes)

    def action_history(self) -> None:
        if self.view in self.history:
            self.action_next_tab()
        else:
            self.show(self.review if self.services.monitor.state.to_review else self._last_tab)

    def action_review(self) -> None:
        self.show(self.review)

    def action_tab(self, index: int) -> None:
        self.show(self.history[index % len(self.history)])

    def action_next_tab(self) -> None:
        self.action_tab(self.history.index(self.view) + 1)

    def action_previous_tab(self) -> None:
        self.action_tab(self.history.index(self.view) - 1)

    def action_filter(self) -> None:
        self.show(self.learnings)
        self.learnings.choose_filter()

    def action_find(self) -> None:
        self.show(self.search)
        self.search.focus_on(self.search.box)
        self.search.box.select_all()

    def action_back(self) -> None:
        if self.maximized:
            self.action_zoom()
        elif self._trail and not self.view.has_step_back():
            self.show(self._trail.pop(), self._trail)
        else:
            self.view.step_back()

    def action_jump(self) -> None:
        self.app.push_screen(
            jump_picker(self.services.palace, lambda at: self.post_message(messages.ShowCode(at)))
        )

    def action_backward(self) -> None:
        if self.view is self.reader:
            self.action_stop(self.reader.at - 1)
        elif self._trail:
            self.show(self._trail.pop(), self._trail)

    def action_forward(self) -> None:
        self.action_stop(self.reader.at + (self.view is self.reader))

    def action_stop(self, index: int) -> None:
        """Go to a place on the trail through the code, or with -1 to the view that it starts from."""
        if index < 0 and self.view is self.reader:
            self.show(self._trail.pop(), self._trail)
        elif 0 <= index < len(self.reader.stops):
            self._enter_reader()
            self.reader.go(index)
        else:
            raise InputError("There is nothing to go forward to.")

    def action_wrap(self) -> None:
        wraps = not self.view.preview.code.wraps
        for view in self.views:
            view.preview.code.set_wrapping(wraps)

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        else:
            self.view.focus_on(self.view.pane)
            self.maximize(self.view.pane, container=False)
        self.on_selection_changed()

    def action_theme(self) -> None:
        themes, broken = load_themes(truecolor=self.app.console.color_system != "256")
        for problem in broken:
            warn(self, problem)
        current = theme_of(self)

        def preview(name: str) -> None:
            use_theme(self.app, themes.get(name, current))

        choices = [Choice(name, [name], [(theme.description, "muted")]) for name, theme in themes.items()]
        self.app.push_screen(Picker("Theme", choices, self._keep_theme, current.name, preview=preview))

    @change
    async def _keep_theme(self, name: str) -> None:
        await in_thread(self.services.palace.remember_theme, name)

    def action_palette(self) -> None:
        keymap, section = self.services.keymap, self.view.section
        actions = [
            action
            for action in keymap
            if action.section != "Moving" and action.id not in ("palette", *keymap.unavailable)
        ]
        actions.sort(key=lambda action: (action.section != section, not applies(action, section)))
        choices = [
            Choice(
                messages.RunAction(action.id),
                [action.summary],
                [(action.section, "faint"), (f" {keymap.key(action.id):>3}", "accent")],
                f"{action.label} {action.id} {action.section}",
            )
            for action in actions
        ]
        self.app.push_screen(
            Picker("Commands", choices, self.post_message, placeholder="What do you want to do?")
        )

    def action_help(self) -> None:
        self.app.push_screen(Help(self.services.keymap, self.view.section))

    @latest
    async def action_quit(self) -> None:
        """Quit once the changes that are being saved have been."""
        for worker in [worker for worker in self.app.workers if worker.group == CHANGES]:
            await worker.wait()
        self.app.exit()
