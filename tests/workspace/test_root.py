import pytest

from palace_core import Palace, WorkspaceError
from tests.support import Repo


def root_found_from(folder):
    with Palace.discover(folder) as palace:
        return palace.root


def test_the_root_is_the_nearest_folder_with_git_or_a_palace(shop):
    assert root_found_from(shop.root / "auth") == shop.root
    (shop.root / "auth/.palace").mkdir()
    assert root_found_from(shop.root / "auth") == shop.root / "auth"


def test_open_takes_exactly_the_folder_given(shop):
    with Palace.open(shop.root / "billing") as palace:
        assert [file.path for file in palace.files()] == ["__init__.py", "charge.py", "refund.py"]
    assert shop.git("status", "--porcelain") == ""


def test_the_users_store_does_not_make_home_a_workspace(home):
    (home / ".palace").mkdir()
    (home / "notes").mkdir()
    assert root_found_from(home / "notes") == home / "notes"


def test_a_dotfiles_repository_in_home_does_not_claim_what_is_below(home):
    Repo(home).write({"notes/a.txt": "hello"})
    assert root_found_from(home / "notes") == home / "notes"


def test_home_and_the_top_are_refused_unless_named(home):
    for folder in (home, "/"):
        with pytest.raises(WorkspaceError, match="--root"):
            Palace.discover(folder)
    with Palace.open(home) as palace:
        assert palace.root == home


def test_a_root_that_is_missing_or_a_file_is_named(shop):
    with pytest.raises(WorkspaceError, match="nowhere does not exist"):
        Palace.open(shop.root / "nowhere")
    with pytest.raises(WorkspaceError, match="is not a folder"):
        Palace.open(shop.root / "README.md")


def test_opening_and_verifying_create_nothing(shop, home):
    palace = shop.open()
    assert not palace.verify().fresh
    assert palace.status().files == 0
    assert not (shop.root / ".palace").exists()
    assert not (home / ".palace").exists()
