"""Recognising anchored code that seems changed only because its file is guarded or wrongly decoded."""

import re
from pathlib import Path

from palace_core.index.reading import read_bytes
from palace_core.memory.storage.documents import Version
from palace_core.text import decode_with_encoding, encoding_notice
from palace_core.workspace.config import load_config


def why_unreadable(root: Path, confirmed: Version, path: str) -> str:
    """Return why a confirmed version cannot be compared with the file at `path`, or "" if it can."""
    if glob := load_config(root).do_not_touch.best(path):  # a diff would show the guarded text
        return f"the file is not read: excluded by guardrails.doNotTouchGlobs ({glob})"
    if confirmed.text.isascii():
        return ""
    _, raw = read_bytes(str(root), path)
    text, encoding = decode_with_encoding(raw)
    # One stray byte makes a UTF-8 file read in another encoding, while the confirmed bytes are still there.
    runs = re.findall(r"[^\0-\x7f]+", confirmed.text)
    if encoding and any(run.encode() in raw and run not in text for run in runs):
        return f"the file {encoding_notice(encoding)}"
    return ""
