"""The source stays easy to find one's way in."""

import ast
from collections import Counter
from pathlib import Path

TOP = Path(__file__).parents[1]


def test_no_folder_has_more_than_25_loose_modules():
    modules = (path for package in ("palace_core", "palace_tui") for path in (TOP / package).rglob("*.py"))
    counts = Counter(path.parent.relative_to(TOP).as_posix() for path in modules)
    assert {folder: count for folder, count in counts.items() if count > 25} == {}


def test_front_ends_reach_no_private_part_of_a_palace():
    """What they need beyond the public API belongs in `palace_core/frontend.py`."""
    folders = ("palace_tui", "palace_core/cli", "palace_core/agents", "palace_core/lsp")
    reaching = [
        f"{path.relative_to(TOP)}:{node.lineno}"
        for folder in folders
        for path in (TOP / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in ("_services", "_workspace", "_index", "_pack")
        if ast.unparse(node.value) != "self"
    ]
    assert reaching == []
