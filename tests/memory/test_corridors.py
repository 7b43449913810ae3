"""The personal store, and links to other workspaces."""

import shlex

import pytest

from palace_core import InputError
from tests.support import Repo, remove_tree


@pytest.fixture
def library(tmp_path):
    """Another project, with a private and a shared learning."""
    with Repo(tmp_path / "library") as made:
        made.write({"net.py": "def back_off(attempt):\n    return 2**attempt\n"}).commit()
        with made.open() as theirs:
            theirs.learn("back_off has no jitter")
            theirs.learnings.share(theirs.learn("Retries are capped at five").id)
        yield made


def memory_files(repo):
    files = [
        *repo.root.glob(".palace/memory*"),
        *repo.root.glob(".palace/learnings/*"),
        *repo.root.glob(".git/palace/*"),
    ]
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def test_a_promoted_learning_is_recalled_everywhere_and_once(palace, note, library):
    promoted = palace.corridors.promote(note.id)
    palace.corridors.promote(note.id)
    assert (promoted.origin, promoted.project, promoted.verdict) == ("personal", "project", "unanchored")
    assert palace.recall("lock") == (note,)
    there = library.open()
    assert (
        palace.corridors.personal() == palace.corridors.search("lock") == there.recall("lock") == (promoted,)
    )
    assert there.learnings.edit(note.id, "Lock first").origin == "personal"
    there.learnings.forget(note.id)
    assert (palace.corridors.personal(), palace.recall()) == ((), (note,))


def test_linked_learnings_are_judged_by_their_own_code_and_only_read(palace, library):
    before = memory_files(library)
    palace.corridors.link("lib", library.root)
    [found] = palace.recall("jitter")
    assert (found.origin, found.verdict) == ("lib", "fresh")
    library.edit("net.py", "2**", "3**")
    assert palace.corridors.search("jitter")[0].verdict == "drifted"
    assert palace.recall("retries")[0].origin == "lib"
    for change in (
        palace.learnings.confirm,
        palace.learnings.retire,
        palace.learnings.share,
        palace.learnings.forget,
    ):
        with pytest.raises(InputError, match="only read"):
            change(found.id)
    assert palace.corridors.promote(found.id).project == "lib"
    assert memory_files(library) == before


def test_a_link_sees_new_learnings_and_those_that_are_only_in_the_journal(palace, library):
    palace.corridors.link("lib", library.root)
    with library.open() as theirs:
        theirs.learn("Sockets leak")
        assert len(palace.recall("sockets")) == 1
    library.git("clean", "-xfdq")
    assert len(palace.recall(origin="lib")) == 3
    assert not (library.root / ".palace/memory.db").exists()


def test_searching_linked_code(palace, library):
    palace.corridors.link("lib", library.root)
    assert palace.search("back_off").hits == palace.search("back_off").learnings == ()
    answer = palace.search("back_off", linked=True)
    assert [(hit.origin, hit.path) for hit in answer.hits] == [("lib", "net.py")]
    assert [found.origin for found in answer.learnings] == ["lib"]
    assert {hit.origin for hit in palace.search("make_token", linked=True).hits} == {None}


def test_a_pattern_is_a_pattern_in_linked_code_too(palace, library):
    palace.corridors.link("lib", library.root)
    for found in (
        palace.search(r"back_o\w+", regex=True, linked=True),
        palace.search("BACK_OFF", ignore_case=True, linked=True),
    ):
        assert ("lib", "net.py") in [(hit.origin, hit.path) for hit in found.hits]


def test_a_workspace_does_not_find_itself_through_a_link(palace, library):
    palace.corridors.link("lib", library.root)
    there = library.open()
    assert {found.origin for found in there.recall()} == {"local", "shared"}
    assert len(there.search("back_off", linked=True).hits) == 1


@pytest.mark.parametrize("fault", ["deleted", "damaged"])
def test_a_dead_link_is_a_warning(palace, note, library, fault):
    palace.corridors.link("lib", library.root)
    if fault == "deleted":
        remove_tree(library.root)
        assert palace.corridors.list()[0].problem == "the folder is gone"
    else:
        library.write({".palace/memory.db": b"junk" * 500})
    assert palace.recall() == (note,)
    assert palace.search("make_token", linked=True).hits
    [notice] = palace.notices()
    assert notice.startswith("The link lib was skipped.")
    palace.corridors.unlink("lib")
    assert palace.corridors.list() == ()


def test_bad_links(shop, palace, library, tmp_path):
    link = palace.corridors.link("lib", library.root)
    assert palace.corridors.link("lib", library.root) == link
    (tmp_path / "plain").mkdir()
    other = Repo(tmp_path / "other").root
    bad = [
        ("lib", other),
        ("a b", other),
        ("local", other),
        ("me", shop.root),
        ("x", tmp_path / "plain"),
        ("x", tmp_path / "no"),
    ]
    for name, path in bad:
        with pytest.raises(InputError):
            palace.corridors.link(name, path)
    with pytest.raises(InputError, match="Did you mean lib"):
        palace.corridors.unlink("libb")
    assert palace.corridors.list() == (link,)


def test_neighbours_are_shown_and_never_followed(shop, palace, library):
    neighbors = {"lib": {"localPath": "../library"}, "web": {"url": "https://example.invalid/web"}}
    shop.write({".palace/palace.jsonc": {"neighbors": neighbors}})
    shown = [(link.name, link.linked, link.command) for link in palace.corridors.list()]
    command = f"palace corridor link lib {shlex.quote(str(library.root))}"
    assert shown == [("lib", False, command), ("web", False, "")]
    assert palace.recall() == ()


@pytest.mark.parametrize("path", ["", "a\0b"])
def test_a_link_to_what_is_no_path_is_refused(palace, path):
    with pytest.raises(InputError, match="There is no folder"):
        palace.corridors.link("other", path)
