"""Notifications. Their text is never markup."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from textual.dom import DOMNode

from palace_core.errors import InputError, PalaceError
from palace_core.text import printable, shorten


def tell(node: DOMNode, message: str, *, title: str = "") -> None:
    """Report a success, in place of any earlier notification."""
    node.app.clear_notifications()
    node.app.notify(printable(message), title=title, timeout=4, markup=False)


def warn(node: DOMNode, problem: Exception | str) -> None:
    """Report a problem. With PALACE_DEBUG set, an unexpected error is raised instead."""
    message = str(problem)
    if isinstance(problem, Exception) and not isinstance(problem, PalaceError):
        if os.environ.get("PALACE_DEBUG"):
            raise problem
        message = f"Unexpected {type(problem).__name__}: {problem}. PALACE_DEBUG=1 gives the details."
    mild = isinstance(problem, InputError)
    node.app.notify(
        printable(shorten(message, 400)),
        severity="warning" if mild else "error",
        timeout=4 if mild else 8,
        markup=False,
    )


@contextmanager
def reporting(node: DOMNode) -> Iterator[None]:
    """Turn an error into a notification."""
    try:
        yield
    except Exception as error:
        warn(node, error)
