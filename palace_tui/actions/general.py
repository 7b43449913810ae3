"""Getting about: views, panes, the palette, themes and help."""

from __future__ import annotations

from typing import TYPE_CHECKING

from palace_tui.dialogs.help import Help
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import applies

if TYPE_CHECKING:
    from palace_tui.app import Workbench


class GeneralActions:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    def do_search(self) -> None:
        self._bench.show(self._bench.search)

    def do_rooms(self) -> None:
        self._bench.show(self._bench.rooms)

    def do_verify(self) -> None:
        self._bench.show(self._bench.verify)

    def do_history(self) -> None:
        bench = self._bench
        if bench.view in bench.history:
            self.do_next_tab()
        else:
            bench.show(bench.review if bench.standing.to_review else bench.last_tab or bench.sessions)

    def do_review(self) -> None:
        self._bench.show(self._bench.review)

    def do_next_tab(self, step: int = 1) -> None:
        bench = self._bench
        bench.show(bench.history[(bench.history.index(bench.view) + step) % len(bench.history)])

    def do_previous_tab(self) -> None:
        self.do_next_tab(-1)

    def do_find(self) -> None:
        bench = self._bench
        bench.show(bench.search)
        bench.focus_on(bench.search.box)
        bench.search.box.select_all()

    def do_back(self) -> None:
        if self._bench.base.maximized:
            self.do_zoom()
        else:
            self._bench.go_back()

    def do_next_pane(self, step: int = 1) -> None:
        bench = self._bench
        bench.base.minimize()
        panes = bench.view.panes()
        here = panes.index(bench.base.focused) if bench.base.focused in panes else -step
        bench.focus_on(panes[(here + step) % len(panes)])

    def do_previous_pane(self) -> None:
        self.do_next_pane(-1)

    def do_zoom(self) -> None:
        bench = self._bench
        if bench.base.maximized:
            bench.base.minimize()
        else:
            pane = bench.view.pane
            bench.focus_on(pane)
            bench.base.maximize(pane, container=False)
        bench.update_footer()

    def do_theme(self) -> None:
        bench = self._bench

        def keep(name: str) -> None:
            bench.wear(name)
            bench.jobs.change(lambda: bench.palace.remember_theme(name), str)

        bench.themes, broken = bench.read_themes()
        for trouble in broken:
            bench.warn(trouble)
        choices = [
            Choice(name, [name], [(theme.description, "muted")]) for name, theme in bench.themes.items()
        ]
        bench.push_screen(Picker("Theme", choices, keep, bench.look.name, tried=bench.wear))

    def do_palette(self) -> None:
        bench = self._bench
        actions = [action for action in bench.keymap if action.section != "Moving" and action.id != "palette"]
        actions.sort(
            key=lambda action: (action.section != bench.view.section, not applies(action, bench.view.section))
        )
        choices = [
            Choice(
                action.id,
                [action.summary],
                [(action.section, "faint"), (f" {bench.keymap.key(action.id):>3}", "accent")],
                f"{action.label} {action.id} {action.section}",
            )
            for action in actions
        ]
        bench.push_screen(Picker("Commands", choices, bench.perform, placeholder="What do you want to do?"))

    def do_help(self) -> None:
        self._bench.push_screen(Help(self._bench.view.section))

    def do_quit(self) -> None:
        """A change that is being saved is waited for."""
        bench = self._bench
        bench.set_timer(0.05, self.do_quit) if bench.jobs.changing else bench.exit()
