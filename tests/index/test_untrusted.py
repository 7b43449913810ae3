"""A repository cannot make us run its code, leave it, or serve text that it does not hold."""

import shutil
import subprocess
import sys

import apsw
import pytest

from palace_core import PalaceError
from palace_core.index.schema import index_folder
from tests.support import Repo


@pytest.fixture
def outside(tmp_path):
    files = {
        "secret.txt": "giraffe\n",
        "room.jsonc": '{"summary": "giraffe"}',
        "folder/a.jsonc": '{"summary": "giraffe"}',
    }
    folder = Repo(tmp_path / "outside", git=False).write(files)
    yield folder.root
    after = {
        path.relative_to(folder.root).as_posix(): path.read_text()
        for path in folder.root.rglob("*")
        if path.is_file()
    }
    assert after == files


INDEX = "/".join([".palace", *index_folder()])
LINKS = {
    ".palace": "folder",
    ".palace/.gitignore": "new",
    ".palace/index": "folder",
    INDEX: "folder",
    f"{INDEX}/palace.db": "secret.txt",
    f"{INDEX}/palace.db-wal": "secret.txt",
    f"{INDEX}/palace.db.lock": "new",
    f"{INDEX}/palace.db.seal": "secret.txt",
    ".palace/rooms": "folder",
    ".palace/rooms/auth.jsonc": "room.jsonc",
    ".palace/playbooks": "folder",
    ".palace/project-profile.json": "new",
}


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.replace(INDEX, "version"))
def test_a_symlink_in_the_palace_folder_is_neither_read_nor_written_through(shop, outside, link):
    (shop.root / link).parent.mkdir(parents=True, exist_ok=True)
    (shop.root / link).symlink_to(outside / LINKS[link])
    palace = shop.open()
    assert palace.search("refresh token").hits[0].path == "auth/tokens.py"
    assert "giraffe" not in repr((palace.rooms(), palace.playbooks(), palace.lint()))
    try:
        palace.init(force=True)
    except PalaceError as error:
        assert "symlink" in str(error)


def test_a_config_that_is_a_symlink_is_refused(shop, outside):
    (shop.root / ".palace").mkdir()
    (shop.root / ".palace/palace.jsonc").symlink_to(outside / "room.jsonc")
    with pytest.raises(PalaceError, match="symlink"):
        shop.open().scan()


def test_entry_points_and_paths_cannot_leave_the_root(shop, outside):
    (shop.root / "link").symlink_to(outside)
    paths = [
        "../outside/secret.txt",
        str(outside / "secret.txt"),
        "link/secret.txt",
        ".git/config",
        "auth/../../x",
    ]
    palace = shop.write({".palace/rooms/r.jsonc": {"entryPoints": paths}}).open()
    assert not palace.search("giraffe").hits
    for path in paths:
        with pytest.raises(PalaceError):
            palace.file(path)


def test_a_ready_made_index_is_not_believed(shop, tmp_path):
    shop.run("scan")
    forged = apsw.Connection(str(shop.root / f"{INDEX}/palace.db"))
    forged.execute("UPDATE chunks SET content = replace(content, 'password', 'giraffe')")
    forged.close()
    shop.git("add", "-f", ".palace")
    shop.commit().git("clone", "-q", ".", str(tmp_path / "clone"))
    with Repo(tmp_path / "clone", git=False) as clone:
        palace = clone.open()
        assert not palace.search("giraffe", exact=True, refresh=False).hits
        assert not palace.search("giraffe", exact=True).hits
        assert palace.search("password", exact=True).hits


def test_nothing_that_git_is_configured_to_run_is_run(shop, tmp_path):
    trap = f"touch {tmp_path}/ran"
    shop.write({".gitattributes": "* filter=trap diff=trap\n"}).commit()
    for key in (
        "core.fsmonitor",
        "diff.external",
        "diff.trap.textconv",
        "filter.trap.clean",
        "filter.trap.process",
    ):
        shop.git("config", key, trap)
    palace = shop.edit("auth/login.py", "log_in", "log_on").open()
    palace.scan()
    assert palace.verify(diff="HEAD").checked == 1
    assert not (tmp_path / "ran").exists()


def test_the_repositorys_python_is_never_imported_by_a_worker(shop):
    trap = "open('ran', 'w')\n"
    shop.write({"tree_sitter.py": trap, "sitecustomize.py": trap, "faulthandler.py": trap})
    script = "from palace_core import Palace; assert Palace.open('.').symbol('log_in').definitions"
    subprocess.run([sys.executable, "-c", script], cwd=shop.root, check=True)
    assert not (shop.root / "ran").exists()


def test_a_copied_workspace_gets_an_index_of_its_own(shop, tmp_path):
    shop.run("scan")
    with Repo(shutil.copytree(shop.root, tmp_path / "copy"), git=False) as copy:
        assert copy.open().scan().added == len(Repo.SHOP)
