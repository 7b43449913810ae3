"""The one parser of Markdown's code fences."""

import pytest

from palace_core.fences import markdown_lines


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("a\n```py\nb\n```\nc", "prose opening code closing prose"),
        ("````md\n```\n~~~~\n````", "opening code code closing"),
        ("> 1. ~~~\n>    b\n>    ~~~", "opening code closing"),
        ("```a``` b\n```\n```py", "prose opening code"),
        ("<!--\n```\n-->\na", "comment comment comment prose"),
    ],
)
def test_roles(text, roles):
    assert [line.role for line in markdown_lines(text.split("\n"))] == roles.split()
