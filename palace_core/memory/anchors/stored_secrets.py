"""Masking secrets that an older release stored unmasked, when only their whole file reveals them.

A passage may hold a password without the name that it is assigned to, which stands on an earlier line.
"""

from pathlib import Path

from palace_core.index.reading import masked_lines
from palace_core.memory.storage.documents import StoredLearning, Version
from palace_core.secrets import masked_digests


def remasked(root: Path, stored: StoredLearning) -> StoredLearning:
    """Return the learning with secrets masked in its stored code, as they are in today's files."""
    paths = {version.path for anchor in stored.anchors for version in anchor if version.text}
    masks = {path: masked_lines(str(root), path) for path in paths}

    def masked(version: Version) -> Version:
        lines = masks.get(version.path, {})
        text = "\n".join(lines.get(line, line) for line in version.text.split("\n"))
        if text == version.text:
            return version
        digests = () if version.whole_file else masked_digests(version.text, text, version.masked)
        return version._replace(text=text, masked=digests)

    return stored._replace(anchors=tuple(tuple(map(masked, anchor)) for anchor in stored.anchors))
