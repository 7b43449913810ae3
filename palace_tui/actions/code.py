"""Actions on a file or a line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from palace_core import Learning
from palace_core.errors import InputError
from palace_tui.spots import Spot

if TYPE_CHECKING:
    from palace_tui.app import Workbench


class CodeActions:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    def do_edit(self) -> None:
        self._bench.edit(self._spot())

    def do_copy(self) -> None:
        item = self._bench.view.item
        self._bench.copy(item.content if isinstance(item, Learning) else self._spot().label)

    def do_uses(self) -> None:
        bench, spot = self._bench, self._spot()
        if not spot.symbol:
            raise InputError("There is no symbol here. Move to a line inside a function or a class.")
        bench.jobs.ask("uses", lambda: bench.palace.symbol(spot.anchor, refresh=False), bench.show_uses)

    def do_room(self) -> None:
        bench, spot = self._bench, self._spot()

        def find() -> str:
            return bench.palace.rooms_of([bench.palace.file(spot.path).path])[spot.path]

        bench.jobs.ask("room", find, lambda room: bench.show_room(room, spot))

    def _spot(self) -> Spot:
        if spot := self._bench.view.spot:
            self._bench.search.remember()
            return spot
        raise InputError("Select a file or a line of code first.")
