"""Where the boxes of the map go, and the lines between them.

Rooms stand in rows, each above those that it depends on, as far as cycles and the space allow.
"""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

Cell = tuple[int, int]
Edges = Mapping[tuple[str, str], int]
"""How many references one room makes to another."""

BOX_HEIGHT = 3
_GAP, _CHANNEL = 3, 2  # cells between boxes: beside them, and at least beneath them
_NARROWEST, _WIDEST = 15, 24
_UP, _DOWN, _LEFT, _RIGHT = (0, -1), (0, 1), (-1, 0), (1, 0)
_ARROWS = {_UP: "▲", _DOWN: "▼", _LEFT: "◀", _RIGHT: "▶"}
_STROKES = {
    frozenset({"u": _UP, "d": _DOWN, "l": _LEFT, "r": _RIGHT}[side] for side in sides): stroke
    for sides, stroke in zip(
        ("u", "d", "ud", "l", "r", "lr", "dr", "dl", "ur", "ul", "udr", "udl", "dlr", "ulr", "udlr"),
        "│││───╭╮╰╯├┤┬┴┼",
        strict=True,
    )
}
_TURN, _CROSSING, _OVERLAP = 3, 4, 25  # what each costs a line, in cells


class Box(NamedTuple):
    x: int
    y: int
    width: int

    @property
    def middle(self) -> int:
        return self.x + self.width // 2

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + BOX_HEIGHT


class Layout(NamedTuple):
    boxes: Mapping[str, Box]
    width: int
    height: int


def lay_out(names: Sequence[str], edges: Edges, width: int, height: int) -> Layout:
    """Place the rooms' boxes within `width`, and also within `height` if they can be."""
    if not names:
        return Layout({}, width, 0)
    size = min(max(max(map(len, names)) + 8, _NARROWEST), _WIDEST)
    fitting = max((height + _CHANNEL) // (BOX_HEIGHT + _CHANNEL), 1)
    while size > _NARROWEST and (width + 1) // (size + _GAP) * fitting < len(names):
        size -= 1
    rows = _rows(names, edges, max((width + 1) // (size + _GAP), 1), fitting)
    pitch = BOX_HEIGHT + max(_CHANNEL, min((height - BOX_HEIGHT * len(rows)) // len(rows), 4))
    used = pitch * (len(rows) - 1) + BOX_HEIGHT
    top = max((height - used) // 2, 0)
    step = max(size + _GAP, min(width // max(map(len, rows)), size + 3 * _GAP))
    boxes: dict[str, Box] = {}

    def pull(name: str) -> float:
        """Return the weighted mean column of the placed rooms that use this one, to keep lines short."""
        users = [(box.middle, edges.get((user, name), 0)) for user, box in boxes.items()]
        total = sum(count for _, count in users)
        return sum(x * count for x, count in users) / total if total else width

    for number, row in enumerate(rows):
        left = max((width - step * (len(row) - 1) - size) // 2, 0)
        for column, name in enumerate(sorted(row, key=pull)):
            boxes[name] = Box(left + column * step, top + number * pitch, size)
    return Layout(boxes, width, max(top + used, height))


def strongest(edges: Edges) -> list[tuple[str, str]]:
    """Return the edges to draw: each room's heaviest dependency, and one for any room left without."""
    heaviest = sorted(edges, key=lambda edge: -edges[edge])
    chosen: dict[str, tuple[str, str]] = {}
    for user, used in heaviest:
        if edges[user, used] >= edges.get((used, user), 0):
            chosen.setdefault(user, (user, used))
    lines = list(chosen.values())
    for edge in heaviest:
        if not all(any(room in line for line in lines) for room in edge):
            lines.append(edge)
    return lines


def trace(layout: Layout, bundles: Iterable[Iterable[tuple[str, str]]]) -> list[dict[Cell, str]]:
    """Return the characters that draw each bundle of edges.

    Lines merge within a bundle, and avoid the others.
    """
    walls = {
        (x, y)
        for box in layout.boxes.values()
        for x in range(box.x, box.x + box.width)
        for y in range(box.y, box.y + BOX_HEIGHT)
    }
    taken: dict[Cell, set[Cell]] = {}
    drawings = []
    for bundle in bundles:
        sides: dict[Cell, set[Cell]] = {}  # the directions in which lines leave each cell
        arrows: dict[Cell, str] = {}
        for user, used in bundle:
            path = _path(layout, layout.boxes[user], layout.boxes[used], walls, sides, taken)
            for here, there in pairwise(path):
                step = there[0] - here[0], there[1] - here[1]
                sides.setdefault(here, set()).add(step)
                sides.setdefault(there, set()).add((-step[0], -step[1]))
            if path:
                sides[path[0]] |= {_LEFT, _RIGHT}  # it joins the border of its box
                arrows[path[-1]] = _ARROWS[step]
        taken |= sides
        drawings.append({cell: _STROKES[frozenset(ways)] for cell, ways in sides.items()} | arrows)
    return drawings


def _rows(names: Sequence[str], edges: Edges, across: int, fitting: int) -> list[list[str]]:
    """Return the rooms in layers of dependency, merged until they fit. Rooms with no edge come last."""
    linked = {room for edge in edges for room in edge}
    depths: dict[str, int] = {}
    for name in _users_first([name for name in names if name in linked], edges):
        depths[name] = max((depth + 1 for user, depth in depths.items() if (user, name) in edges), default=0)
    for name in reversed(depths):  # a room sinks to just above what it uses, which keeps its lines short
        below = (depth for used, depth in depths.items() if (name, used) in edges and depth > depths[name])
        depths[name] = min(below, default=depths[name] + 1) - 1
    layers = [[name for name in depths if depths[name] == depth] for depth in sorted(set(depths.values()))]
    layers.append([name for name in names if name not in linked])
    rows = [layer[at : at + across] for layer in layers for at in range(0, len(layer), across)]
    needed = max(fitting, ceil(len(names) / across))
    while len(rows) > needed:
        size, at = min((len(upper) + len(lower), at) for at, (upper, lower) in enumerate(pairwise(rows)))
        if size > across:
            order, each = [name for row in rows for name in row], ceil(len(names) / needed)
            return [order[at : at + each] for at in range(0, len(order), each)]
        rows[at : at + 2] = [rows[at] + rows[at + 1]]
    return rows


def _users_first(names: list[str], edges: Edges) -> list[str]:
    """Return an order with few backward references: next is the room that the remaining rooms use least."""

    def used_share(name: str) -> float:
        used = sum(edges.get((other, name), 0) for other in names)
        return used / (1 + used + sum(edges.get((name, other), 0) for other in names))

    order = []
    while names:
        order.append(min(names, key=used_share))
        names = [name for name in names if name != order[-1]]
    return order


def _path(
    layout: Layout,
    start: Box,
    end: Box,
    walls: set[Cell],
    own: Mapping[Cell, set[Cell]],
    taken: Mapping[Cell, set[Cell]],
) -> list[Cell]:
    """Return the cheapest way, by A*, from the top or bottom border of one box to that of another."""

    def doors(box: Box) -> list[tuple[Cell, Cell]]:
        """Return the cells of a box's border that a line may leave by, each with its direction."""
        sides = (box.y, _UP), (box.y + BOX_HEIGHT - 1, _DOWN)
        return [((box.middle + x, y), way) for x in (0, -2, 2) for y, way in sides]

    def toll(cell: Cell) -> float:
        return abs(cell[0] - (start if start.holds(*cell) else end).middle) + _OVERLAP * (cell in taken)

    goals = {(cell, (0, -way[1])) for cell, way in doors(end)}
    queue: list[tuple[float, float, Cell, Cell, tuple[Cell, Cell] | None]] = [
        (0, toll(cell), cell, way, None) for cell, way in doors(start)
    ]
    heapq.heapify(queue)
    before: dict[tuple[Cell, Cell], tuple[Cell, Cell] | None] = {}
    while queue:
        _, cost, cell, way, previous = heapq.heappop(queue)
        if (cell, way) in before:
            continue
        before[cell, way] = previous
        if (cell, way) in goals:
            path = [cell]
            while previous:
                path.append(previous[0])
                previous = before[previous]
            return path[::-1]
        for step in (way, (way[1], way[0]), (-way[1], -way[0])) if previous else (way,):
            x, y = there = cell[0] + step[0], cell[1] + step[1]
            if there in walls:
                if (there, step) not in goals:
                    continue
                price = 1 + toll(there)
            elif not (0 <= x < layout.width and 0 <= y < layout.height):
                continue
            elif there in taken:
                price = _OVERLAP if step in taken[there] or len(taken[there]) > 2 else _CROSSING
            else:
                price = 0.6 if there in own else 1 + ((x - 1, y) in walls or (x + 1, y) in walls)
            price += cost + _TURN * (step != way)
            ahead = max(abs(x - end.middle) - 2, 0) + max(abs(y - end.y - 1) - 1, 0)
            heapq.heappush(queue, (price + 0.8 * ahead, price, there, step, (cell, way)))
    return []
