"""Places in code: what the editor opens, the clipboard takes and a learning is noted on."""

from dataclasses import dataclass

from palace_core import Anchor, Learning
from palace_tui.diffs import first_change


@dataclass(frozen=True)
class Spot:
    path: str
    line: int | None = None
    symbol: str | None = None

    @property
    def label(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    @property
    def anchor(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.label


def telling_anchor(learning: Learning) -> Anchor | None:
    """The first anchor that is in trouble, or else the first."""
    troubled = (anchor for anchor in learning.anchors if anchor.verdict != "fresh")
    return next(troubled, learning.anchors[0] if learning.anchors else None)


def spot_of(learning: Learning) -> Spot | None:
    """Where its code is, or has changed. A linked workspace's code is not here."""
    anchor = telling_anchor(learning)
    if anchor is None or learning.origin not in ("local", "shared"):
        return None
    line = first_change(anchor.diff) if anchor.verdict == "drifted" and anchor.diff else anchor.line_start
    return Spot(anchor.path, line, anchor.symbol)
