"""Installations are real metadata in a scratch prefix. The installers only record how they were called."""

import json
import os
import shutil
import sys
from importlib.metadata import Distribution
from types import SimpleNamespace

import pytest

from palace_core.cli.main import main
from palace_core.cli.update import files_in_use, installers
from palace_core.cli.update.installers import DISTRIBUTION, installer_of
from palace_core.cli.update.sources import source_of
from palace_core.errors import PalaceError
from palace_core.programs import find_program
from tests.support import remove_tree, write_program

CODE = {"pyproject.toml": "", "palace_core/version.py": "old", "themes/dark.jsonc": "{}"}
PIPX = """
import os, pathlib, sys
print("noise")
pathlib.Path(__file__).with_suffix(".log").write_text(" ".join([os.environ["PIPX_HOME"], *sys.argv[1:]]))
"""


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    folder = tmp_path / "tools" / "venvs" / DISTRIBUTION
    folder.mkdir(parents=True)
    monkeypatch.setattr(sys, "prefix", str(folder))
    return folder


@pytest.fixture
def origin(repo):
    return repo.write(CODE).commit()


def install(prefix, origin, record, installer="pip"):
    shutil.copytree(origin.root / "palace_core", prefix / "palace_core")
    shutil.copytree(origin.root / "themes", prefix / "palace_tui/builtin_themes")
    info = prefix / "mind_palace_workbench-1.0.0.dist-info"
    info.mkdir()
    (info / "INSTALLER").write_text(installer + "\n")
    (info / "METADATA").write_text("Version: 1.0.0\n")
    (info / "RECORD").write_text(
        f"palace_core/version.py,,\npalace_tui/builtin_themes/dark.jsonc,,\n{info.name}/RECORD,,\n"
    )
    if record:
        (info / "direct_url.json").write_text(json.dumps({"url": origin.root.as_uri()} | record))
    return Distribution.at(info)


def from_git(origin, revision=None):
    commit = origin.git("rev-parse", "HEAD").strip()
    return {"vcs_info": {"vcs": "git", "commit_id": commit, "requested_revision": revision}}


@pytest.mark.parametrize(
    ("revision", "follows"), [(None, True), ("main", True), ("v1", False), ("commit", False)]
)
def test_a_branch_is_followed_and_a_tag_or_commit_is_a_pin(prefix, origin, revision, follows):
    origin.git("tag", "-a", "v1", "-m", "v1")
    revision = origin.git("rev-parse", "--short", "HEAD").strip() if revision == "commit" else revision
    source = source_of(install(prefix, origin, from_git(origin, revision)))
    assert not source.compare().is_behind
    origin.commit()
    assert source.compare().is_behind == follows
    assert ("pinned" in source.compare().detail) != follows


@pytest.mark.parametrize("changed", ["palace_core/version.py", "themes/dark.jsonc", "themes/new.jsonc"])
@pytest.mark.parametrize("editable", [False, True])
def test_a_folder_is_compared_by_content(prefix, origin, changed, editable):
    source = source_of(install(prefix, origin, {"dir_info": {"editable": editable}}))
    assert not source.compare().is_behind
    origin.write({changed: "new"})
    assert source.compare().is_behind != editable
    os.utime(origin.root / "pyproject.toml", (2**32, 2**32))
    assert source.compare().is_behind


@pytest.mark.parametrize(
    ("record", "cause"), [(None, "no record"), ({"archive_info": {}}, "no git URL or folder")]
)
def test_with_no_source_to_go_back_to_nothing_is_installed_by_name(prefix, origin, record, cause):
    with pytest.raises(PalaceError, match=cause):
        source_of(install(prefix, origin, record))


@pytest.mark.parametrize(("is_git", "cause"), [(True, "Cannot reach"), (False, "is gone")])
def test_a_source_that_is_gone_is_an_error(prefix, origin, is_git, cause):
    source = source_of(install(prefix, origin, from_git(origin) if is_git else {"dir_info": {}}))
    remove_tree(origin.root)
    with pytest.raises(PalaceError, match=cause):
        source.compare()


def test_a_deleted_branch_is_an_error(prefix, origin):
    with pytest.raises(PalaceError, match="no longer has topic"):
        source_of(install(prefix, origin, from_git(origin, "topic"))).compare()


@pytest.mark.parametrize(("recorded", "name"), [("pip", "pip"), ("uv", "uv pip")])
def test_a_plain_environment_is_given_the_source_and_this_python(prefix, origin, recorded, name):
    installed = install(prefix, origin, from_git(origin, "main") | {"subdirectory": "sub"}, recorded)
    installer = installer_of(installed, source_of(installed))
    assert installer.name == name
    for command in installer.commands:
        assert command[-1] == f"git+{origin.root.as_uri()}@main#subdirectory=sub"
        assert sys.executable in command


def uv_receipt(prefix, source):
    (prefix / "uv-receipt.toml").write_text(
        f'[tool]\nrequirements = [{{ name = "{DISTRIBUTION}"{source} }}]\n'
        'entrypoints = [{ name = "palace", install-path = "/scripts/palace" }]\n'
    )


def test_uv_upgrades_its_tool_only_from_a_recorded_source(prefix, origin):
    installed = install(prefix, origin, {"dir_info": {}}, "uv")
    uv_receipt(prefix, f', directory = "{origin.root.as_posix()}"')
    installer = installer_of(installed, source_of(installed))
    assert installer.commands[0][:3] == ("uv", "tool", "upgrade")
    assert installer.environment == {"UV_TOOL_DIR": str(prefix.parent), "UV_TOOL_BIN_DIR": f"{os.sep}scripts"}
    uv_receipt(prefix, "")
    with pytest.raises(PalaceError, match="Install again from"):
        installer_of(installed, source_of(installed))


@pytest.fixture
def pipx(prefix, origin, tmp_path, monkeypatch):
    """A pipx installation from git, and the script that stands in for pipx."""
    installed = install(prefix, origin, from_git(origin))
    (prefix / "pipx_metadata.json").write_text(
        json.dumps({"main_package": {"package": DISTRIBUTION, "suffix": "2"}})
    )
    monkeypatch.setattr(Distribution, "from_name", lambda name: installed)
    folder = tmp_path / "bin"
    folder.mkdir()
    # Only here, so that a real pipx is never found.
    monkeypatch.setattr(installers, "find_program", lambda name: find_program(name, [str(folder)]))
    monkeypatch.setattr(files_in_use, "_other_processes", list)  # other tests may be running `palace`
    return write_program(folder / "pipx", PIPX)


def test_check_only_looks_and_update_runs_the_installer_when_there_is_news(pipx, prefix, origin, capfd):
    def update(*flags):
        assert main(["update", "--json", *flags]) == 0
        report = json.loads(capfd.readouterr().out)
        return report["available"], report["updated"]

    log = pipx.with_suffix(".log")
    assert update() == (False, False)
    origin.commit()
    assert update("--check") == (True, False)
    assert not log.exists()
    assert update() == (True, True)
    assert log.read_text() == f"{prefix.parents[1]} install --force --suffix=2 git+{origin.root.as_uri()}"


def test_an_installer_that_fails_or_is_missing_gives_the_command_to_run(pipx, origin, capfd):
    origin.commit()
    write_program(pipx, "raise SystemExit(1)")
    assert main(["update"]) == 2
    assert "See what pipx said above, then run: pipx install" in capfd.readouterr().err
    pipx.unlink()
    assert main(["update"]) == 2
    assert "not on PATH. Find it and run: pipx install" in capfd.readouterr().err


def test_on_windows_our_launcher_makes_way_and_another_process_stops_the_update(tmp_path, monkeypatch):
    launcher = tmp_path / "palace.exe"
    launcher.write_text("old")
    monkeypatch.setattr(
        files_in_use, "sys", SimpleNamespace(platform="win32", argv=[str(tmp_path / "palace")])
    )
    monkeypatch.setattr(files_in_use, "_other_processes", lambda: [12])
    with pytest.raises(PalaceError, match="running as process 12"), files_in_use.files_released():
        launcher.unlink()
    monkeypatch.setattr(files_in_use, "_other_processes", list)
    with files_in_use.files_released():  # the installer fails
        assert not launcher.exists()
    assert launcher.read_text() == "old"
    with files_in_use.files_released():
        launcher.write_text("new")
    assert launcher.read_text() == "new"
