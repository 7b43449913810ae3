"""The current time and random ids, in one place so that tests can replace them."""

import os
import time


def now() -> float:
    return time.time()


def new_id() -> str:
    return os.urandom(6).hex()


def iso(moment: float) -> str:
    """Format a Unix time as ISO 8601 in UTC, which sorts as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def timestamp() -> str:
    return iso(now())


def ago(moment: str) -> str:
    """How long ago a time in ISO 8601 was, as `3 min ago`."""
    from datetime import datetime

    seconds = now() - datetime.fromisoformat(moment).timestamp()
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{int(seconds // length)} {unit} ago"
    return "just now"
