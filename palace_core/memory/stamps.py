"""The time and new ids: all that is not deterministic in memory, in one place that tests can replace."""

import os
import time


def now() -> float:
    return time.time()


def new_id() -> str:
    return os.urandom(6).hex()


def iso(moment: float) -> str:
    """A form that sorts as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def today() -> str:
    return iso(now())
