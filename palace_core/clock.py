"""The current time and random ids, in one place so that tests can replace them."""

import os
import time


def now() -> float:
    return time.time()


def new_id() -> str:
    return os.urandom(6).hex()


def iso(moment: float) -> str:
    """ISO 8601 in UTC, which sorts as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def timestamp() -> str:
    return iso(now())
