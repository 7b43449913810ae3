"""The statement or block that a line stands for."""

import pytest

from palace_core.syntax.blocks import blocks
from palace_core.syntax.languages import language_of

COMPOSE = """name: shop
services:
  db:
    image: postgres

    ports:
    - 5432
    - 5433
  # The queue
  mail:
    image: smtp
"""
TRIGGER = """SELECT ';' FROM a;

CREATE TRIGGER t AFTER INSERT ON a BEGIN
  DELETE FROM b;

  DELETE FROM c;
END;
DELETE FROM t
WHERE a = 1
"""
TEMPLATE = """<template>
  <form
    @submit="save"
  >
    <input />

    <button>Save</button>
  </form>
  <hr />
</template>
"""


@pytest.mark.parametrize(
    ("path", "text", "line", "expected"),
    [
        ("a.js", "bus.on('a', () => {\n  one();\n\n  two();\n});\nother();\n", 1, (1, 5)),
        ("a.js", "bus.on('a', () => {\n  one();\n\n  two();\n});\nother();\n", 4, (1, 5)),
        ("a.js", "one();\nquery\n  .where(a)\n\n  .limit(1);\n", 3, (2, 5)),
        ("a.js", "one();\n// Why\ntwo(\n  2,\n);\n", 2, (2, 5)),
        ("a.js", "one();\nbroken((() => {\n  two();\n\n  three();\n});\n", 2, (2, 6)),
        ("a.py", "import a\nimport b\nif a:\n    one()\n\nelse:\n    two()\n", 4, (3, 7)),
        ("a.py", "import a\nimport b\n", 1, (1, 1)),
        ("a.sh", "set -e\nfor a in *; do\necho $a\n\ndone\n", 3, (2, 5)),
        ("a.sql", TRIGGER, 1, (1, 1)),
        ("a.sql", TRIGGER, 4, (3, 7)),
        ("a.sql", TRIGGER, 9, (8, 9)),
        ("a.sql", "-- name: a\nSELECT 1\nFROM a\n-- name: b\nSELECT 2\n", 2, (2, 3)),
        ("a.yml", COMPOSE, 1, (1, 1)),
        ("a.yml", COMPOSE, 2, (2, 11)),
        ("a.yml", COMPOSE, 4, (3, 8)),
        ("a.yml", COMPOSE, 7, (6, 8)),
        ("a.json", '{\n  "a": {\n    "b": 1,\n\n    "c": 2\n  },\n  "d": 3\n}\n', 3, (2, 6)),
        ("a.toml", "[one]\na = 1\n\nb = 2\n\n[two]\nc = 3\n", 2, (1, 4)),
        ("a.css", "a {\ncolor: red;\n\nmargin: 0;\n}\nb {}\n", 2, (1, 5)),
        ("Dockerfile", "FROM a\nRUN one \\\n&& two\nCMD three\n", 3, (2, 3)),
        ("a.vue", TEMPLATE, 5, (2, 8)),
        ("a.txt", "One\nand two.\n\nThree.\n", 2, (1, 2)),
        ("a.txt", "\n\n", 1, (2, 2)),
    ],
)
def test_a_line_stands_for_its_block(path, text, line, expected):
    assert blocks(language_of(path), text)[line - 1] == expected


def test_a_very_large_block_is_meant_only_by_its_ends():
    meant = blocks("yaml", "words:\n" + "".join(f"  word{number}: 1\n" for number in range(300)))
    assert (meant[0], meant[100], meant[300]) == ((1, 301), (101, 101), (1, 301))
