"""What earlier releases offered still works, and what they stored opens whole."""

import json
import tarfile

import pytest

from tests.compatibility.record_release import RELEASES, contents, released
from tests.compatibility.surface import surface
from tests.support import Repo


@pytest.fixture(params=sorted(RELEASES.glob("*.tar.gz")), ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    """A workspace as a release left it, and what that release said was in it."""
    with tarfile.open(request.param) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # since Python 3.11.4
        archive.extractall(tmp_path)
    monkeypatch.setenv("PALACE_HOME", str(tmp_path / "home"))
    with Repo(tmp_path / "project") as repo:
        yield repo.commit(), json.loads((tmp_path / "expected.json").read_text(encoding="utf-8"))


def limited_to(expected, found):
    """`found` without the fields that were added after `expected` was recorded."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: limited_to(expected[key], found[key]) for key in expected if key in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(limited_to, expected, found))
    return found


def test_nothing_documented_has_disappeared(repo):
    assert released()
    assert sorted(released() - surface(repo)) == []


def test_a_stored_workspace_opens_whole(stored):
    repo, expected = stored
    palace = repo.open()
    assert limited_to(expected, contents(palace)) == expected
    assert palace.problems() == ()


def test_a_stored_journal_restores_the_learnings(stored):
    repo, expected = stored
    repo.git("clean", "-xfd")
    assert not (repo.root / ".palace/memory.db").exists()
    learnings = expected["learnings"]
    assert limited_to(learnings, contents(repo.open())["learnings"]) == learnings


def test_a_stored_export_is_imported(stored, tmp_path):
    repo, expected = stored
    with Repo(tmp_path / "other") as other:
        palace = other.open()
        palace.learnings.import_from(repo.root.parent / "export.json")
        found = {learning.content for learning in palace.recall(everything=True, limit=None)}
    assert found == {learning["content"] for learning in expected["learnings"]}
