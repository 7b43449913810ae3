"""Places in a file as single numbers, so that many fit in an array that can be searched."""


def position(line: int, column: int) -> int:
    """Pack a line and a column into one number that sorts in the same order."""
    return line << 32 | column


def line_and_column(packed: int) -> tuple[int, int]:
    """Unpack a number made by `position` into its line and column."""
    return divmod(packed, 1 << 32)
