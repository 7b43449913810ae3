import pytest

from palace_core.syntax.definitions import extract


def sections(language, text):
    return [(s.signature, s.parent, s.line_start, s.line_end) for s in extract(language, text)]


def test_markdown_sections_nest_and_end_before_the_next():
    text = (
        "# Shop\n\nIntro.\n\n## Install ##\n\nRun it.\n\n#### Deep\n\nUsage\n-----\nText.\n\nOther\n=====\n"
    )
    assert sections("markdown", text) == [
        ("# Shop", None, 1, 13),
        ("## Install", "Shop", 5, 9),
        ("#### Deep", "Install", 9, 9),
        ("## Usage", "Shop", 11, 13),
        ("# Other", None, 15, 16),
    ]


def test_a_title_in_front_matter_heads_the_page():
    text = '---\nid: x\ntitle: "Getting started"\n# a comment\n---\n\n# Install\n'
    assert sections("markdown", text) == [
        ("# Getting started", None, 1, 7),
        ("# Install", "Getting started", 7, 7),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "```sh\n# a comment\n```",
        "````\n```\n# inside\n```\n````",
        "~~~\n```\n# never closed",
        "- ```\n  # in a list\n  ```",
        "<!--\n# hidden\n-->",
        "    # indented code",
        "#hashtag\n#\n# #",
        "Text.\n\n---\n",
        "- item\n---",
        "| a |\n---",
    ],
)
def test_what_only_looks_like_a_markdown_heading(text):
    assert extract("markdown", text) == []


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("markdown", "## The `Vec<T>` **type** {#vec}", "The Vec<T> type"),
        ("markdown", "# [Shop](https://example.com) ![badge](b.svg)", "Shop"),
        ("markdown", "# C#", "C#"),
        ("markdown", "```a``` is code\n# `__init__` and max\\_age", "__init__ and max_age"),
        ("rst", "``get()`` and :class:`~Store`\n=====", "get() and Store"),
    ],
)
def test_names_lose_their_markup(language, text, name):
    assert [symbol.name for symbol in extract(language, text)] == [name]


def test_rst_levels_follow_the_order_of_adornments():
    text = "====\nShop\n====\n\n.. _install:\n\nInstall\n=======\n\nPip\n~~~\nRun it.\n\nUsage\n=====\n"
    assert sections("rst", text) == [
        ("# Shop", None, 1, 15),
        ("## Install", "Shop", 7, 12),
        ("### Pip", "Install", 10, 12),
        ("## Usage", "Shop", 14, 15),
    ]
    assert extract("rst", text)[1].lead == 5


@pytest.mark.parametrize(
    "text",
    ["Text.\n\n----\n\nMore.", "Code::\n\n    Title\n    =====", "=== ===\na   b\n=== ===", "Example\n::"],
)
def test_what_only_looks_like_an_rst_heading(text):
    assert extract("rst", text) == []
