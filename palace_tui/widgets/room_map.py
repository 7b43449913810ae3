"""The map: a box for each room, and lines to what it depends on."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from textual import events

from palace_tui.messages import RunAction
from palace_tui.styling.phrases import telling_part
from palace_tui.styling.runs import Parts, Run, Runs, fitted, runs_of, width_of
from palace_tui.widgets.map_layout import BOX_HEIGHT, Box, Cell, Edges, Layout, lay_out, strongest, trace
from palace_tui.widgets.pane import Pane
from palace_tui.workers import in_thread, latest

_MOST_LINES = 8  # each way, for the selected room
_SLIGHT = 0.05  # an edge with less than this share of the heaviest is listed, but not drawn


class Plate(NamedTuple):
    """What a room's box says: `marks` on its top border, and `activity` on its bottom one."""

    name: str
    files: int
    marks: Parts = ()
    activity: Parts = ()


class MapPane(Pane):
    """Draws the rooms' boxes, each one's strongest dependency, and the selected room's edges in colour."""

    def __init__(self) -> None:
        super().__init__("Map", id="map")
        self.room: str | None = None
        self.layout_of_rooms = Layout({}, 0, 0)
        self._plates: Mapping[str, Plate] = {}
        self._edges: Edges = {}
        self._edge: tuple[str, str] | None = None
        self._chosen = False  # until the user chooses, the best connected room is selected
        self._lines: dict[Cell, Run] = {}

    def show(self, plates: Sequence[Plate], edges: Edges) -> None:
        before = list(self._plates), self._edges
        self._plates = {plate.name: plate for plate in plates}
        self._edges = {edge: count for edge, count in edges.items() if set(edge) <= self._plates.keys()}
        if before != (list(self._plates), self._edges):
            self.fit()
        self.refresh()

    def select(self, room: str) -> None:
        if room in self._plates and room != self.room:
            self.room, self._edge, self._chosen = room, None, True
            self._reveal()

    def highlight(self, edge: tuple[str, str] | None) -> None:
        """Draw only this edge of the selected room."""
        if edge != self._edge:
            self._edge = edge
            self._trace()

    def fit(self) -> None:
        self.layout_of_rooms = layout = lay_out(
            list(self._plates), self._edges, self.columns, self.size.height
        )
        self._lines = {}
        self.set_line_count(layout.height)
        if not (self._chosen and self.room in layout.boxes):
            weights = {
                name: sum(1 + (name == edge[1]) for edge in self._edges if name in edge)
                for name in layout.boxes
            }
            self.room = max(weights, key=weights.__getitem__, default=None)
            self.post_message(self.Moved())
        self._reveal()

    def move(self, step: int) -> None:
        """Select the nearest room of the row above or below."""
        boxes = self.layout_of_rooms.boxes
        if self.room:
            here = boxes[self.room]
            y = here.y + step
            onward = [name for name, box in boxes.items() if (box.y - here.y) * step > 0]
            self._go(
                min(
                    onward,
                    key=lambda name: (abs(boxes[name].y - y), abs(boxes[name].x - here.x)),
                    default=None,
                )
            )

    def sideways(self, step: int) -> None:
        names = list(self.layout_of_rooms.boxes)
        if self.room:
            self._go(names[max(0, min(names.index(self.room) + step, len(names) - 1))])

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None:
            for name, box in self.layout_of_rooms.boxes.items():
                if box.holds(at.x, at.y + self.scroll_offset.y):
                    self._go(name)
                    if event.chain == 2:
                        self.post_message(RunAction("open"))

    def draw(self, index: int, width: int) -> Runs:
        cells: list[Run] = [(" ", "")] * width
        for name, box in self.layout_of_rooms.boxes.items():
            if box.y <= index < box.y + BOX_HEIGHT and box.x + box.width <= width:
                runs = self._box_line(self._plates[name], box, index - box.y)
                letters = [(letter, style) for text, style in runs for letter in text]
                if index == box.y + 1:  # a name may have wide letters, and no line crosses it
                    letters = [*runs, *[("", "")] * (box.width - len(runs))]
                cells[box.x : box.x + box.width] = letters
        cells = [self._lines.get((x, index), cell) for x, cell in enumerate(cells)]
        return fitted(
            [("".join(text for text, _ in run), style) for style, run in groupby(cells, lambda c: c[1])],
            width,
        )

    def _box_line(self, plate: Plate, box: Box, line: int) -> Runs:
        name, inner = plate.name, box.width - 2
        here = name == self.room
        lit = [edge for bundle in self._bundles() for edge in bundle]
        border = (
            "accent" if here or (self.room, name) in lit else "room" if (name, self.room) in lit else "faint"
        )
        if line == 1:
            count = f" {plate.files:,} " if width_of([(f"{name} {plate.files:,}", "")]) < inner - 1 else " "
            shown = telling_part(name, self._plates, inner - len(count) - 1)
            label = fitted(runs_of([(f" {shown}", "bold" if border != "faint" else "")]), inner - len(count))
            body = [*label, (count, "muted")]
            return [("│", border), *((text, "tab" if here else style) for text, style in body), ("│", border)]
        left, right = "╭╮" if line == 0 else "╰╯"
        marks = runs_of(plate.marks if line == 0 else plate.activity)
        return [(left + "─" * (inner - width_of(marks)), border), *marks, (right, border)]

    def _bundles(self) -> list[list[tuple[str, str]]]:
        """Return the edges to light: those from the selected room, and those to it."""
        edges = sorted(self._edges, key=lambda edge: -self._edges[edge])
        shown = [self._edge] if self._edge in self._edges and self._edge else edges
        bundles = [[edge for edge in shown if edge[end] == self.room][:_MOST_LINES] for end in (0, 1)]
        return [
            [edge for edge in bundle if self._edges[edge] >= _SLIGHT * self._edges[bundle[0]]]
            for bundle in bundles
        ]

    def _go(self, room: str | None) -> None:
        if room:
            self.select(room)
            self.post_message(self.Moved())

    def _reveal(self) -> None:
        if self.room:
            y, height = self.layout_of_rooms.boxes[self.room].y, self.size.height
            self.scroll_to_line(min(max(self.scroll_offset.y, y + BOX_HEIGHT + 2 - height), y - 2))
        self.refresh()
        if self.size.width:
            self._trace()

    @latest
    async def _trace(self) -> None:
        lit = self._bundles()
        others = sorted(set(strongest(self._edges)).difference(*lit), key=lambda edge: edge[::-1])
        faint = [list(edges) for _, edges in groupby(others, lambda edge: edge[1])]
        drawings = await in_thread(trace, self.layout_of_rooms, [*lit, *faint])
        styles = ["accent", "room", *["border"] * len(faint)]
        self._lines = {
            cell: (mark, "faint" if style == "border" and self._on_a_box(cell) else style)
            for drawing, style in zip(drawings[::-1], styles[::-1], strict=True)
            for cell, mark in drawing.items()
        }
        self.refresh()

    def _on_a_box(self, cell: Cell) -> bool:
        return any(box.holds(*cell) for box in self.layout_of_rooms.boxes.values())
