"""`Mention`: a line of the repository's docs that names a symbol or a file."""

from palace_core.record import Record


class Mention(Record):
    """`kind` is `instructions` (for coding agents), `decision` (a decision record) or `doc`."""

    path: str
    line: int
    text: str
    kind: str = "doc"
