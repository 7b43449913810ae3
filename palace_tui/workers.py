"""Calling the core from Textual's workers.

A method marked `@latest` or `@change` is a worker on the interface's thread, whose errors become
notifications. It hands each slow call to `in_thread`.
"""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from textual import work
from textual.app import App
from textual.dom import DOMNode
from textual.worker import Worker, get_current_worker

from palace_tui.notices import reporting

P = ParamSpec("P")
T = TypeVar("T")
Node = TypeVar("Node", bound=DOMNode)
Method = Callable[Concatenate[Node, P], Coroutine[Any, Any, None]]

CHANGES = "changes"
_turns: WeakKeyDictionary[App[Any], defaultdict[str, asyncio.Lock]] = WeakKeyDictionary()


def latest(method: Method[Node, P]) -> Callable[Concatenate[Node, P], Worker[None]]:
    """Decorate a method as a worker that its next call cancels, so an old answer never replaces a new."""
    return work(group=method.__qualname__, exclusive=True, description="")(_reported(method))


def change(method: Method[Node, P]) -> Callable[Concatenate[Node, P], Worker[None]]:
    """Decorate a method as a worker that writes. Changes run in order, and quitting waits for them."""
    return work(group=CHANGES, description="")(_reported(method))


async def in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run a function on a thread and return its result, after this worker group's earlier calls end.

    A thread cannot be stopped, so without taking turns a burst of keys would start a search for each. The
    thread is a daemon, unlike that of a threaded worker, so that a slow call never holds up quitting.
    """
    worker = get_current_worker()
    turn = _turns.setdefault(worker.node.app, defaultdict(asyncio.Lock))[worker.group]
    ended: asyncio.Future[T] = asyncio.get_running_loop().create_future()

    def finish(settle: Callable[[], None]) -> None:
        turn.release()
        if not ended.cancelled():
            settle()

    def run() -> None:
        try:
            settle = partial(ended.set_result, function(*args, **kwargs))
        except Exception as error:
            settle = partial(ended.set_exception, error)
        with suppress(RuntimeError):  # the workbench has quit
            ended.get_loop().call_soon_threadsafe(finish, settle)

    await turn.acquire()
    threading.Thread(target=run, name=worker.group, daemon=True).start()
    return await ended


def _reported(method: Method[Node, P]) -> Method[Node, P]:
    @wraps(method)
    async def run(node: Node, /, *args: P.args, **kwargs: P.kwargs) -> None:
        with reporting(node):
            await method(node, *args, **kwargs)

    return run
