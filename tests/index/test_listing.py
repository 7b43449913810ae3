import os

import pytest

from tests.support import Repo


@pytest.fixture(params=["git", "no git"])
def tree(request, tmp_path):
    with Repo(tmp_path / "tree", git=request.param == "git") as made:
        yield made


def indexed(repo):
    return [file.path for file in repo.open().files()]


def test_nested_ignore_files_apply(tree):
    tree.write({"web/.gitignore": "out\n", "web/out/x.js": "function ghost() {}\n", "out/y.js": "let y\n"})
    assert indexed(tree) == ["out/y.js", "web/.gitignore"]
    assert not tree.open().search("ghost").hits
    assert "ignore" in tree.open().why("web/out/x.js").reason


def test_real_code_in_a_suspicious_folder_is_indexed(tree):
    assert indexed(tree.write({"build/plan.py": "def plan(): ...\n"})) == ["build/plan.py"]


def test_symlinks_are_not_followed(tree, tmp_path):
    outside = Repo(tmp_path / "outside", git=False).write({"far.py": "def faraway(): ...\n"})
    tree.write({"src/a.py": "near = 1\n"})
    for name, target in {
        "up": "..",
        "dangling": "nowhere",
        "out": outside.root,
        "far.py": outside.root / "far.py",
    }.items():
        (tree.root / "src" / name).symlink_to(target)
    palace = tree.open()
    assert indexed(tree) == ["src/a.py"]
    assert not palace.search("faraway").hits
    assert "symlink" in palace.why("src/out/far.py").reason
    assert "symlink" in palace.why("src/far.py").reason


@pytest.mark.needs("any file name")
def test_odd_names_are_kept_or_skipped_with_a_reason(tree):
    names = ["-dash.py", "app/[id].tsx", "café.py", "new\nline.py", 'quo"te\\.py', "with space.py"]
    tree.write(dict.fromkeys([*names, os.fsdecode(b"bad\xff.py")], "needle = 1\n"))
    palace = tree.open()
    assert sorted(hit.path for hit in palace.search("needle").hits) == names
    assert [(file.path, file.reason) for file in palace.skipped()] == [
        ("bad\\xff.py", "its name is not valid UTF-8")
    ]
    assert palace.verify(strict=True).fresh


@pytest.mark.needs("fifo")
def test_a_named_pipe_does_not_hang_the_scan(tree):
    os.mkfifo(tree.root / "pipe")
    assert indexed(tree.write({"a.py": "a = 1\n"})) == ["a.py"]
    assert tree.open().why("pipe").reason == "not a regular file"


def test_without_git_dependency_folders_are_left_out(tmp_path):
    files = {"a.js": "a", "node_modules/m/i.js": "m", "env/pyvenv.cfg": "", "env/lib/x.py": "x"}
    with Repo(tmp_path / "plain", git=False).write(files) as plain:
        assert indexed(plain) == ["a.js"]


def test_a_tracked_file_is_indexed_even_if_ignored_and_a_deleted_one_is_not(shop):
    shop.write({".gitignore": "billing\n", "auth/login.py": None})
    assert "billing/charge.py" in indexed(shop)
    assert "auth/login.py" not in indexed(shop)


def test_a_tracked_folder_replaced_by_a_symlink_is_dropped(shop, tmp_path):
    palace = shop.open()
    palace.scan()
    (shop.root / "billing").rename(tmp_path / "moved")
    (shop.root / "billing").symlink_to(tmp_path / "moved")
    assert not palace.search("charge_card", exact=True).hits


def test_a_worktree_inside_the_checkout_is_its_own_workspace(shop):
    shop.git("worktree", "add", "-q", ".claude/worktrees/w")
    assert len(shop.open().symbol("make_token").definitions) == 1
    assert "another worktree" in shop.open().why(".claude/worktrees/w/auth/login.py").reason
    with Repo(shop.root / ".claude/worktrees/w", git=False) as inner:
        inner.edit("auth/login.py", "log_in", "sign_in")
        assert inner.json("symbol", "sign_in")["definitions"][0]["symbol"]["path"] == "auth/login.py"
    assert not shop.open().search("sign_in", exact=True).hits


def test_a_checked_out_submodule_is_included(shop, tmp_path):
    library = (
        Repo(tmp_path / "library")
        .write({"lib.py": "def borrowed(): ...\n", ".gitignore": "*.tmp\n"})
        .commit()
    )
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "deps/library")
    shop.write({"deps/library/x.tmp": "borrowed"})
    assert [hit.path for hit in shop.open().search("borrowed").hits] == ["deps/library/lib.py"]


def test_a_folder_that_the_repository_around_it_ignores_can_be_a_root(repo):
    repo.write({".gitignore": "scratch\n", "scratch/a.py": "a = 1\n"})
    with Repo(repo.root / "scratch", git=False) as scratch:
        assert indexed(scratch) == ["a.py"]


def test_a_file_outside_a_sparse_checkout_is_explained(shop):
    shop.git("sparse-checkout", "set", "auth")
    assert "sparse checkout" in shop.open().why("billing/charge.py").reason


def test_a_folder_with_nothing_indexed_is_no_room(shop):
    palace = shop.write({f"images/{n}.png": b"\0" for n in range(5)}).open()
    assert "images" not in [room.name for room in palace.rooms()]
    assert palace.status().rooms == len(palace.rooms())
