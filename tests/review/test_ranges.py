"""What a range means, and what is said when git cannot read it."""

import hashlib
import os

import pytest

from palace_core import InputError
from palace_core.git.ranges import changed_files, resolve
from tests.support import Repo


def clone(repo, folder, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *options, repo.root.as_uri(), str(folder))
    return Repo(folder, git=False)


def test_no_range_is_the_branch_since_it_left_the_default_one(shop):
    fork = shop.git("rev-parse", "HEAD").strip()
    shop.commit("main goes on").git("switch", "-qc", "feature", fork)
    found = resolve(shop.commit().root, None)
    assert (found.base, found.head, found.label) == (fork, None, "this branch since main")


def test_the_default_branch_is_the_one_that_the_remote_names(shop, tmp_path):
    shop.git("branch", "-m", "stable")
    copy = clone(shop, tmp_path / "copy")
    copy.git("branch", "main")
    assert resolve(copy.commit("not pushed").root, None).label == "this branch since stable"


def test_without_a_default_branch_a_range_is_asked_for(shop):
    shop.git("branch", "-m", "one")
    shop.git("branch", "two")
    with pytest.raises(InputError, match=r"no default branch.*Give a range"):
        resolve(shop.root, None)


@pytest.mark.parametrize("given", ["HEAD~1..HEAD", "HEAD~1...HEAD", "HEAD^!", "HEAD~1"])
def test_the_ways_to_write_a_range(shop, given):
    shop.edit("auth/login.py", "empty", "no").commit()
    assert [file.path for file in changed_files(shop.root, given)] == ["auth/login.py"]


def test_a_blobless_clone_is_named_as_the_cause(shop, tmp_path):
    shop.edit("auth/login.py", "empty", "no").commit()
    with clone(shop, tmp_path / "partial", "--filter=blob:none") as partial:
        partial.edit("auth/login.py", "no pass", "missing pass")
        with pytest.raises(InputError, match=r"partial clone.*--refetch"):
            partial.open().context(diff="HEAD~1")


def test_a_folder_that_git_refuses_is_named_as_the_cause(shop, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(InputError, match=r"belongs to another user.*safe\.directory"):
        shop.open().verify(diff="HEAD")


def test_a_touched_lfs_file_is_listed_only_if_it_differs(shop):
    picture = b"\x89PNG\0" + bytes(range(256))
    digest = hashlib.sha256(picture).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(picture)}\n"
    shop.write({".gitattributes": "*.png filter=lfs\n", "same.png": pointer, "other.png": pointer}).commit()
    shop.write({"same.png": picture, "other.png": picture[::-1]})
    os.utime(shop.root / "same.png", (1, 1))
    assert [file.path for file in changed_files(shop.root, "HEAD")] == ["other.png"]
