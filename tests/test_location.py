import pytest

from palace_core import InputError
from palace_core.location import Location


@pytest.mark.parametrize(
    ("text", "location"),
    [
        ("a/b.py", Location("a/b.py")),
        ("a/b.py:2", Location("a/b.py", lines=(2, 2))),
        ("a/b.py:2-3", Location("a/b.py", lines=(2, 3))),
        ("a/b.rs::Door::Bolted", Location("a/b.rs", "Door::Bolted")),
        ("routes.js::GET /pets/:id", Location("routes.js", "GET /pets/:id")),
        ("C:\\shop\\b.py:2", Location("C:\\shop\\b.py", lines=(2, 2))),
    ],
)
def test_a_location_is_read_and_written_alike(text, location):
    assert Location.parse(f" {text}\n") == location
    assert str(location) == text


def test_lines_are_read_as_compilers_and_code_hosts_write_them():
    assert Location.parse("b.py:2:17") == Location.at("b.py", 2)
    assert Location.parse("b.py#L2-L9") == Location.at("b.py", 2, 9)


def test_a_file_may_have_colons_in_its_name():
    assert Location.parse("notes:12", {"notes:12"}.__contains__) == Location("notes:12")


@pytest.mark.parametrize("text", ["", "  ", "::name", "b.py::", "x" * 5000, "\ud800"])
def test_what_is_no_location_is_refused_with_the_forms(text):
    with pytest.raises(InputError, match=r"is not a location\. Give path"):
        Location.parse(text)
