"""Changes to a learning as JSON, and applying them to another copy of it, as a three-way merge."""

from typing import Any

from palace_core.memory.storage.documents import StoredLearning, Versions, from_document, to_document

Changes = dict[str, list[Any]]
"""The value before and after, for each key of a shared file that changed. None stands for no value."""


def changes_between(before: StoredLearning, after: StoredLearning) -> Changes:
    """Return `[old, new]` for each shared field that differs, apart from `retired`, which is not merged."""
    old, new = (to_document(learning, private=False) for learning in (before, after))
    return {
        key: [old.get(key), new.get(key)]
        for key in old | new
        if key != "retired" and old.get(key) != new.get(key)
    }


def combined(first: Changes, second: Changes) -> Changes:
    both = first | {key: [first.get(key, pair)[0], pair[1]] for key, pair in second.items()}
    return {key: pair for key, pair in both.items() if pair[0] != pair[1]}


def conflicts(stored: StoredLearning, changes: Changes) -> bool:
    """Whether the learning's text has since been edited in a way that these changes do not expect."""
    return "content" in changes and stored.content not in changes["content"]


def only_trims(changes: Changes) -> bool:
    """Whether the changes affect only an anchor's aids for following a move (landmarks, lookalikes)."""

    def essence(anchors: list[dict[str, Any]]) -> object:
        keys = ("text", "masked", "setting", "constants")
        return [
            (anchor["path"], [list(map(version.get, keys)) for version in anchor["versions"]])
            for anchor in anchors
        ]

    return changes.keys() == {"anchors"} and essence(changes["anchors"][0]) == essence(changes["anchors"][1])


def amended(stored: StoredLearning, changes: Changes) -> StoredLearning:
    """Returns the learning with these changes. It is left alone if they conflict."""
    if not changes or conflicts(stored, changes):
        return stored
    values = {key: after for key, (_, after) in changes.items()}
    document = {key: value for key, value in (to_document(stored) | values).items() if value is not None}
    result = from_document(document)
    if "anchors" in changes:
        base = from_document(document | {"anchors": changes["anchors"][0]}).anchors
        result = result._replace(anchors=_merged_anchors(base, result.anchors, stored.anchors))
    return result


def _merged_anchors(
    base: tuple[Versions, ...], ours: tuple[Versions, ...], theirs: tuple[Versions, ...]
) -> tuple[Versions, ...]:
    """Merges two edits of the anchors. An anchor that both sides have keeps the versions of both."""
    if theirs == base:
        return ours
    merged = []
    for anchor in ours:
        if other := _counterpart(anchor, theirs):
            known = {(version.place, version.text, version.constants) for version in anchor}
            merged.append(
                (
                    *(
                        version
                        for version in other
                        if version.text and (version.place, version.text, version.constants) not in known
                    ),
                    *anchor,
                )
            )
        elif not _counterpart(anchor, base):
            merged.append(anchor)
    return (*merged, *(anchor for anchor in theirs if not _counterpart(anchor, (*base, *ours))))


def _counterpart(anchor: Versions, others: tuple[Versions, ...]) -> Versions | None:
    def places(versions: Versions) -> set[tuple[str, int | None]]:
        return {(version.place, None if version.symbol else version.line) for version in versions}

    return next((other for other in others if not places(anchor).isdisjoint(places(other))), None)
