"""The graph names no language and no framework. What it needs to know of one comes from that one's folder."""

import ast
import re
from pathlib import Path

import palace_core
from palace_core.syntax.languages import CODE, LANGUAGES

CORE = Path(palace_core.__file__).parent
FRAMEWORKS = {path.parent.name for path in CORE.glob("frameworks/*/__init__.py")}
# These are also words of the trade. As a whole string, a language's name is still caught.
ORDINARY = {"c", "r", "go", "make", "sql", "next", "node", "http", "tables", "jobs", "environment"}
EXTENSIONS = "|".join(extension for name in CODE for extension in LANGUAGES[name].extensions.split())


def test_the_graph_names_no_language_or_framework():
    named = re.compile(rf"(?i)\b(?:{'|'.join((CODE | FRAMEWORKS) - ORDINARY)})\b|\bC#|\bC\+\+")
    of_a_file = re.compile(rf"\.(?:{EXTENSIONS})\b")
    paths, found = sorted(CORE.glob("graph/**/*.py")), []
    for path in paths:
        source = path.read_text(encoding="utf-8")
        nodes = list(ast.walk(ast.parse(source)))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        strings = [
            str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
        ]
        words = [
            *named.findall(source),
            *(text for text in strings if text in CODE or of_a_file.search(text)),
        ]
        found += [f"{path.name}: {word}" for word in words]
    assert len(paths) > 20
    assert not found
