"""The screen that holds the views: its header and footer, and the trail between the views."""

from collections.abc import Hashable
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from palace_core import Learning
from palace_core.errors import InputError
from palace_core.text import one_line
from palace_tui import chrome, messages
from palace_tui.actions import code, learnings
from palace_tui.dialogs.help import Help
from palace_tui.dialogs.jump import jump_picker
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import TABS, applies, bindings
from palace_tui.notices import reporting, warn
from palace_tui.services import Services
from palace_tui.subjects import ChangeRange, Reading, RoomPlace, SearchRequest, TraceRequest
from palace_tui.themes import load_themes, theme_of, use_theme
from palace_tui.trail import Trail
from palace_tui.views.base import View, ViewPosition
from palace_tui.views.changes import ChangesView
from palace_tui.views.learnings import InDoubtView, LearningsView
from palace_tui.views.reader import ReaderView
from palace_tui.views.room_map import MapView
from palace_tui.views.rooms import RoomsView
from palace_tui.views.routes import RoutesView
from palace_tui.views.search import SearchView
from palace_tui.views.sessions import SessionsView, session_form
from palace_tui.views.trace import TraceView
from palace_tui.views.verify import VerifyView
from palace_tui.web.bookmark import Bookmark, bookmark_file, read_bookmark, write_bookmark
from palace_tui.widgets.bars import Bar
from palace_tui.widgets.page import Page
from palace_tui.workers import CHANGES, change, in_thread, latest

_TICK = 30  # seconds between redrawing what says `5m ago`


class MainScreen(Screen[None], inherit_bindings=False):
    BINDINGS = bindings("Everywhere", "Memory") + bindings(
        "Through code", "On code", "On a learning", call="on_selection('{}')"
    )

    def __init__(self, services: Services, query: str) -> None:
        super().__init__()
        self.services = services
        self.search = SearchView(services, query)
        self.map = MapView(services)
        self.rooms = RoomsView(services)
        self.changes = ChangesView(services)
        self.routes = RoutesView(services)
        self.reader = ReaderView(services)
        self.trace = TraceView(services)
        self.verify = VerifyView(services)
        self.in_doubt = InDoubtView(services)
        self.learnings = LearningsView(services)
        self.sessions = SessionsView(services)
        self.memory: tuple[View, ...] = (self.in_doubt, self.learnings, self.sessions)
        self._in_header = (self.search, self.map, self.verify, *self.memory, self.changes, self.routes)
        self.views = (*self._in_header, self.rooms, self.reader, self.trace)
        self._view_of: dict[type, View] = {
            SearchRequest: self.search,
            Reading: self.reader,
            TraceRequest: self.trace,
            RoomPlace: self.rooms,
            ChangeRange: self.changes,
            Learning: self.learnings,
        }
        self.header = Bar(id="header", background="surface")
        self.breadcrumb = Bar(id="breadcrumb")
        self.tabs = Bar(id="tabs")
        self.footer = Bar(id="footer", background="surface")
        self._last_tab: View = self.learnings
        self._bookmark_file = bookmark_file()
        self._bookmark = read_bookmark(self._bookmark_file) if self._bookmark_file else Bookmark(query=query)
        self._draft = tuple(self._bookmark.draft)
        self.trail = Trail(self.views[self._bookmark.view])

    @property
    def view(self) -> View:
        return self.trail.current.view

    def compose(self) -> ComposeResult:
        for view in self.views:
            view.display = view is self.view
        yield from (self.header, self.breadcrumb, self.tabs, *self.views, self.footer)
        yield from (self.services.monitor, self.services.recorder)

    def on_mount(self) -> None:
        bookmark = self._bookmark
        self.changes.range = bookmark.range
        self.search.ask(query=one_line(bookmark.query), room=bookmark.room, mode=bookmark.mode)
        self._turn_to_current()
        self.set_interval(_TICK, self.on_state_changed)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.on_selection_changed())
        if self._draft:
            learnings.resume_draft(self.view, *self._draft)

    def show(self, view: View) -> None:
        """Show a view as it stands, as a click in the header does."""
        if view is not self.view or self.trail.current.is_link:
            self.trail.add(view, is_link=False)
        self._turn_to_current()

    def _turn_to_current(
        self, subject: object = None, position: ViewPosition | None = None, row: Hashable = None
    ) -> None:
        self.minimize()
        view = self.view
        if self.rooms.display and view is self.map and self.rooms.room_name:
            self.map.reveal(self.rooms.room_name)
        view.display = True
        self.breadcrumb.display = self.trail.current.is_link
        self.tabs.display = view in self.memory
        if view in self.memory:
            self._last_tab = view
        if subject is not None:
            view.begin(subject, row)
        self.on_state_changed()
        if position:
            view.restore(position)
        view.focus_on(view.last_focus if view.last_focus in view.panes() else view.main)
        for other in self.views:
            other.display = other is view

    def _mark_place(self, file: Path) -> None:
        request, origin = self.search.request, self.trail.stops[self.trail.origin].view
        bookmark = Bookmark(
            self.views.index(origin) if origin in self._in_header else 0,
            *request[:3],
            self.changes.range,
            self._draft,
            theme_of(self).page_colour,
        )
        if bookmark != self._bookmark:
            self._bookmark = bookmark
            self._write_bookmark(file, bookmark)

    @latest
    async def _write_bookmark(self, file: Path, bookmark: Bookmark) -> None:
        await in_thread(write_bookmark, file, bookmark)

    # Messages

    def on_state_changed(self) -> None:
        state, origin = self.services.monitor.state, self.trail.stops[self.trail.origin].view
        section = self.view.section if self.view.section in TABS else origin.section
        self.header.show(*chrome.header(state, self.services.keymap, section))
        if self.view in self.memory:
            self.tabs.show(chrome.memory_tabs(state, self.memory.index(self.view)))
        with reporting(self):
            self.view.follow_state()
        self.on_selection_changed()

    def on_selection_changed(self) -> None:
        self.footer.show(*chrome.footer(self.view, zoomed=self.maximized is not None))
        if self.breadcrumb.display:
            self.breadcrumb.show(self.trail.breadcrumb())
        if self._bookmark_file:
            self._mark_place(self._bookmark_file)

    def on_draft_changed(self, message: messages.DraftChanged) -> None:
        self._draft = message.draft
        self.on_selection_changed()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused:
            self.view.focus_on(event.widget)

    def on_descendant_blur(self) -> None:
        """Pass the focus on when the pane that had it is hidden."""
        if self.app.app_focus and self.focused is None:
            self.view.focus_on(self.view.main)

    async def on_run_action(self, message: messages.RunAction) -> None:
        text = message.action
        action = self.services.keymap.actions.get(text)
        if action and action.section in TABS and action.section != self.view.section:
            await self.run_action(TABS[action.section])
        name = f"action_{text.partition('(')[0]}"
        if hasattr(code, name) or hasattr(learnings, name):
            name, text = "action_on_selection", f"on_selection({text!r})"
        target = next((node for node in (self.view, self) if hasattr(node, name)), self.app)
        await self.app.run_action(text, target)

    def on_page_name_clicked(self, message: Page.NameClicked) -> None:
        code.follow(self.view, message.name)

    def on_visit(self, message: messages.Visit) -> None:
        view = self._view_of[type(message.subject)]
        self.view.keep_query()
        if view is not self.view or view.subject != message.subject or view.last_focus is not view.main:
            self.trail.add(view, is_link=True)
        self._turn_to_current(message.subject, row=message.row)

    # Actions

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Whether an action applies now. Memory's keys mean other things in other views."""
        return action not in ("next_tab", "previous_tab", "filter") or self.view in self.memory

    def action_on_selection(self, id: str) -> None:
        """Run an action on the selected code or learning, unless the view handles it itself."""
        if not self.view.intercept(id):
            getattr(code if hasattr(code, f"action_{id}") else learnings, f"action_{id}")(self.view)

    def action_search(self) -> None:
        self.show(self.search)

    def action_rooms(self) -> None:
        self.show(self.map)

    def action_verify(self) -> None:
        self.show(self.verify)

    def action_changes(self) -> None:
        self.show(self.changes)

    def action_routes(self) -> None:
        self.show(self.routes)

    def action_history(self) -> None:
        if self.view in self.memory:
            self.action_next_tab()
        else:
            self.show(self.in_doubt if self.services.monitor.state.in_doubt else self._last_tab)

    def action_review(self) -> None:
        self.show(self.in_doubt)

    def action_tab(self, index: int) -> None:
        self.show(self.memory[index % len(self.memory)])

    def action_next_tab(self) -> None:
        self.action_tab(self.memory.index(self.view) + 1)

    def action_previous_tab(self) -> None:
        self.action_tab(self.memory.index(self.view) - 1)

    def action_filter(self) -> None:
        self.show(self.learnings)
        self.learnings.choose_filter()

    def action_find(self) -> None:
        """Start another search. The last one stays on the trail."""
        self.trail.add(self.search, is_link=False)
        self._turn_to_current()
        self.search.focus_on(self.search.box)
        self.search.box.select_all()

    def action_back(self) -> None:
        is_link = self.trail.current.is_link
        if self.maximized:
            self.action_zoom()
        elif is_link and not self.view.has_step_back():
            self.action_backward()
        else:
            self.view.step_back()

    def action_jump(self) -> None:
        self.app.push_screen(
            jump_picker(self.services.palace, lambda at: self.post_message(messages.Visit(Reading(at))))
        )

    def action_backward(self) -> None:
        self.action_stop(self.trail.at - 1)

    def action_forward(self) -> None:
        self.action_stop(self.trail.at + 1)

    def action_stop(self, index: int) -> None:
        """Return to a stop on the trail, as it was left."""
        if not 0 <= index < len(self.trail.stops):
            raise InputError(f"There is nothing to go {'back' if index < 0 else 'forward'} to.")
        stop = self.trail.move_to(index)
        self._turn_to_current(stop.subject, stop.position)

    def action_session(self) -> None:
        self.app.push_screen(session_form(self.view))

    def action_blame(self) -> None:
        self.view.preview.set_blaming(not self.view.preview.code.shows_blame)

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
            if action.section != "Moving"
            and (action.section in TABS or applies(action, section))
            and action.id not in ("palette", *keymap.unavailable)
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
        """Quit after waiting for any changes that are still being saved."""
        for worker in [worker for worker in self.app.workers if worker.group == CHANGES]:
            await worker.wait()
        self.app.exit()
