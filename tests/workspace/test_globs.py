import pytest
from hypothesis import given, strategies as st

from palace_core import InputError
from palace_core.workspace.globs import Globs, anywhere


@pytest.mark.parametrize(
    ("glob", "matching", "other"),
    [
        ("*.py", "a.py", "src/a.py"),
        ("**/*.py", "a.py", "a.pyc"),
        ("src/**", "src/a/b.c", "srcs/a"),
        ("src/**/test_*.py", "src/test_a.py", "src/a/my_test_a.py"),
        ("src/auth", "src/auth/a.py", "src/authz/a.py"),
        ("*.{js,ts}", "a.ts", "a.tsx"),
        ("v[0-9]/?.c", "v1/a.c", "vx/a.c"),
        ("[!a]*", "b", "a"),
        ("app/[id].tsx", "app/[id].tsx", "app/id.tsx"),
        ("a+(b)", "a+(b)", "aab"),
    ],
)
def test_globs(glob, matching, other):
    assert Globs([glob]).matches(matching)
    assert not Globs([glob]).matches(other)


def test_a_typed_filter_without_a_folder_matches_at_any_depth():
    assert anywhere("*.py").matches("src/deep/a.py")
    assert anywhere("auth/").matches("src/auth/a.py")
    assert not anywhere("./auth").matches("src/auth/a.py")


def test_globs_that_could_take_for_ever_finish_or_are_refused():
    assert not Globs(["*a" * 40 + "b"]).matches("a" * 200)
    for glob in ("{a,b}" * 30, "**/a/" * 30, "a" * 2000):
        with pytest.raises(InputError):
            Globs([glob])


@given(st.text(alphabet="ab*?[]!^-{},/\\.", max_size=12), st.text(alphabet="ab[]/-", max_size=8))
def test_best_agrees_with_matches_for_any_glob(glob, path):
    globs = Globs([glob])
    assert globs.matches(path) == (globs.best(path) is not None)
