"""Changing the text of a shared file, and keeping the comments and unknown keys in it."""

from typing import Any

from palace_core import jsonc
from palace_core.jsonc import editing
from palace_core.memory.storage.documents import from_document, to_document


def edited(text: str, label: str, document: dict[str, Any]) -> bytes:
    """Return a shared file's text updated to `document`, touching only the keys that changed."""
    written = jsonc.parse(text, label)
    before = to_document(from_document({"id": document["id"]} | written), private=False)
    return _updated(text, (), written, before, document).encode()


def _updated(text: str, keys: tuple[str | int, ...], written: Any, before: Any, after: Any) -> str:
    """Return `text` with the value at `keys` edited from `before` (spelt `written` there) to `after`."""
    if isinstance(written, dict) and isinstance(before, dict) and isinstance(after, dict):
        for key in before.keys() - after.keys():
            text = editing.remove(text, (*keys, key))
        for key, value in after.items():
            if value != before.get(key) or key not in before:
                text = _updated(text, (*keys, key), written.get(key), before.get(key), value)
        return text
    holds_objects = keys[-1] in ("anchors", "versions") and isinstance(written, list)
    if not holds_objects or len(written) != len(before):
        return editing.set_value(text, keys, after)
    pairs = _paired(before, after)
    for old, new in pairs.items():
        if before[old] != after[new]:
            text = _updated(text, (*keys, old), written[old], before[old], after[new])
    for item in after[len(pairs) :]:
        text = editing.append_item(text, keys, item)
    for old in sorted(set(range(len(before))) - pairs.keys(), reverse=True):
        text = editing.remove(text, (*keys, old))
    return text


def _paired(before: list[Any], after: list[Any]) -> dict[int, int]:
    """Map each old anchor's or version's index to that of the new one that continues it, in order."""

    def marks(item: dict[str, Any]) -> list[object]:
        own = [item.get(key) for key in ("text", "landmarks") if key in item]
        place = [(item["path"], item.get("symbol"), item.get("name"))] if "versions" in item else []
        return [
            *own,
            *place,
            *(mark for version in item.get("versions", ()) for mark in marks(version) if mark),
        ]

    pairs: dict[int, int] = {}
    for new, item in enumerate(after):
        wanted, rest = marks(item), range(max(pairs, default=-1) + 1, len(before))
        old = next((at for at in rest if any(mark in wanted for mark in marks(before[at]))), None)
        if old is None:
            break
        pairs[old] = new
    return pairs
