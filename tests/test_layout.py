"""The source stays easy to find one's way in."""

from collections import Counter
from pathlib import Path

TOP = Path(__file__).parents[1]


def test_no_folder_has_more_than_25_loose_modules():
    modules = (path for package in ("palace_core", "palace_tui") for path in (TOP / package).rglob("*.py"))
    counts = Counter(path.parent.relative_to(TOP).as_posix() for path in modules)
    assert {folder: count for folder, count in counts.items() if count > 25} == {}
