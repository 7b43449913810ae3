"""Changes to a learning as JSON, and applying them to another copy of it, as a three-way merge."""

from typing import Any

from palace_core.memory.storage.documents import StoredLearning, Versions, from_document, to_document

Changes = dict[str, list[Any]]
"""The value before and after, for each key of a shared file that changed. None stands for no value."""


def changes_between(before: StoredLearning, after: StoredLearning) -> Changes:
    """Retiring is left out, since it holds on every branch and so needs no merging."""
    old, new = (to_document(one, private=False) for one in (before, after))
    return {
        key: [old.get(key), new.get(key)]
        for key in old | new
        if key != "retired" and old.get(key) != new.get(key)
    }


def combined(first: Changes, second: Changes) -> Changes:
    both = first | {key: [first.get(key, pair)[0], pair[1]] for key, pair in second.items()}
    return {key: pair for key, pair in both.items() if pair[0] != pair[1]}


def conflicts(stored: StoredLearning, changes: Changes) -> bool:
    """Whether its text was changed in another way."""
    return "content" in changes and stored.content not in changes["content"]


def only_trims(changes: Changes) -> bool:
    """Whether they touch nothing but the landmarks and lookalikes that help to follow a move."""

    def essence(anchors: list[dict[str, Any]]) -> object:
        keys = ("text", "masked", "setting", "constants")
        return [
            (one["path"], [list(map(version.get, keys)) for version in one["versions"]]) for one in anchors
        ]

    return changes.keys() == {"anchors"} and essence(changes["anchors"][0]) == essence(changes["anchors"][1])


def amended(stored: StoredLearning, changes: Changes) -> StoredLearning:
    """The learning with these changes. It is left alone if they conflict."""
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
    """What either side added, without what either removed. An anchor on both has the versions of both."""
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
        return {(one.place, None if one.symbol else one.line) for one in versions}

    return next((other for other in others if not places(anchor).isdisjoint(places(other))), None)
