"""What only our own front ends need from the core. It is not public API, and may change in any release."""

from palace_core.git.checkouts import checkout_of as checkout_of
from palace_core.index.records import IndexState
from palace_core.palace import Palace


def index_state(palace: Palace) -> IndexState:
    """Return whether the index is complete and how many files wait to be indexed, without scanning."""
    return palace._services.answer(lambda _: None, lambda _: (), False)[1]


def indexed_file_count(palace: Palace) -> int:
    return palace._services.read(False, lambda reader: reader.counts()[0])


def may_be_document(path: str) -> bool:
    """Whether a file's ending is one of those that the check of docs reads."""
    from palace_core.review.docs.documents import ENDINGS

    return path.lower().endswith(ENDINGS)
