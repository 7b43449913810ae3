"""Ordinary mishaps lose nothing, leak nothing and give no false verdict."""

import os
import subprocess
import time

import pytest

from palace_core import NotFoundError, Palace
from palace_core.errors import ConfigError
from tests.support import PALACE

CONFIG = ".palace/palace.jsonc"


def test_a_config_in_a_legacy_encoding_is_refused_and_nothing_is_read(repo):
    config = '{\n"guardrails": {"doNotTouchGlobs": ["Verträge/**"]}}'
    palace = repo.write({CONFIG: config.encode("cp1252"), "Verträge/a.txt": "zebra\n"}).open()
    [problem] = palace.lint()
    assert (problem.line, problem.message) == (2, "is not valid UTF-8 (byte 0xE4); save the file as UTF-8")
    for attempt in (palace.scan, lambda: palace.search("zebra"), lambda: palace.file("Verträge/a.txt")):
        with pytest.raises(ConfigError, match="not valid UTF-8"):
            attempt()
    repo.write({CONFIG: config.encode("utf-16")})
    assert not palace.search("zebra").hits


def test_other_curated_files_in_a_legacy_encoding_are_named(repo):
    text = '{"summary": "Gebühr", "content": "Gebühr"}'.encode("cp1252")
    files = {f".palace/{folder}/a.jsonc": text for folder in ("rooms", "playbooks", "learnings")}
    palace = repo.write(files).open()
    assert not palace.recall(everything=True)
    said = [*map(str, palace.problems()), *palace.notices()]
    assert all(any(file in line and "not valid UTF-8" in line for line in said) for file in files)


def test_text_from_a_file_that_is_guarded_later_gets_out_nowhere(repo):
    code = 'def plan():\n    return "zebra"\n'
    palace = repo.write({"vault/a.py": code, "vault/gone.py": code, "vault/zebra.txt": ""}).commit().open()
    anchors = ["vault/a.py::plan", "vault/a.py:1-2", "vault/a.py", "vault/gone.py::plan", "vault"]
    note = palace.learn("The plan is final", anchors=anchors)
    palace.scan()
    repo.edit("vault/a.py", "zebra", "zebras").commit()
    palace.scan()
    repo.write({CONFIG: {"guardrails": {"doNotTouchGlobs": ["vault/*.*"]}}, "vault/gone.py": None})
    shown = [palace.diff("vault/a.py"), palace.learnings.share(note.id), palace.review("HEAD~1")]
    shown += [palace.healed(), palace.learnings.export(), repo.read(f".palace/learnings/{note.id}.jsonc")]
    assert ["zebra" in repr(answer) for answer in shown] == [False] * len(shown)

    repo.write({CONFIG: None})
    assert palace.learnings.get(note.id).anchors[0].diff.count("zebra") == 2


@pytest.mark.needs("sh")
def test_a_review_runs_no_hook_and_leaves_the_index_of_git_alone(shop, tmp_path):
    shop.write({".git/hooks/post-index-change": f"#!/bin/sh\ntouch '{tmp_path}/ran'\n"})
    (shop.root / ".git/hooks/post-index-change").chmod(0o755)
    os.utime(shop.root / "billing/charge.py", (1, 1))
    shop.edit("auth/login.py", "empty", "no")
    before = (shop.root / ".git/index").read_bytes()
    assert [file.path for file in shop.open().review("HEAD").changed] == ["auth/login.py"]
    assert (shop.root / ".git/index").read_bytes() == before
    assert not (tmp_path / "ran").exists()


def test_a_stray_byte_is_no_drift_and_is_named(repo):
    code = 'def fee():\n    return "Gebühr"\n\ndef größe():\n    return 1\n\ndef plain():\n    return 1\n'
    palace = repo.write({"a.py": code, "empty.py": "", "mark.py": b"\xef\xbb\xbf"}).commit().open()
    note = palace.learn("Fees are in German", anchors=["a.py::fee", "a.py::größe", "a.py::plain"])
    repo.write({"a.py": code.encode() + b"# caf\xe9\n"})
    anchors = palace.learnings.get(note.id).anchors
    assert [anchor.verdict for anchor in anchors] == ["unknown", "unknown", "fresh"]
    for said in (anchors[0].change, palace.why("a.py").reason, repo.run("scan").stderr):
        assert "not valid UTF-8" in said
    repo.write({"a.py": code})
    assert (palace.learnings.get(note.id).verdict, palace.scan().guessed_encodings) == ("fresh", ())


def test_a_change_in_a_legacy_file_is_still_a_drift(repo):
    code = '# coding: latin-1\ndef fee():\n    return "Gebühr"\n'
    palace = repo.write({"a.py": code.encode("latin-1")}).open()
    note = palace.learn("Fees are in German", anchors=["a.py::fee"])
    repo.write({"a.py": code.replace("ü", "ä").encode("latin-1")})
    assert palace.learnings.get(note.id).verdict == "drifted"


def test_an_export_replaces_only_an_earlier_export(repo):
    repo.write({"notes.md": "Mine\n", "list.json": "[]"})
    (repo.root / "link").symlink_to("notes.md")
    for name in ("notes.md", "list.json", "link"):
        done = repo.run("learnings", "export", name)
        assert (done.returncode, "is not an earlier export" in done.stderr) == (2, True)
    assert (repo.read("notes.md"), repo.read("list.json")) == ("Mine\n", "[]")
    palace = repo.open()
    repo.write({"backup.json": palace.learnings.export()})
    palace.learn("Newer than the backup")
    assert repo.run("learnings", "export", "backup.json").returncode == 0
    assert "Newer" in repo.read("backup.json")


def test_paths_do_not_depend_on_the_locale(repo):
    repo.write({"café/a.py": "def brew():\n    return 1\n"}).commit()
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = repo.run("learn", "Brew à point", "--at", "café/a.py::brew", "--share", env=ascii_only)
    assert done.returncode == 0, done.stderr
    [file] = (repo.root / ".palace/learnings").iterdir()
    assert '"path": "café/a.py"' in file.read_text("utf-8") and "à point" in file.read_text("utf-8")


def test_a_search_from_an_ignored_folder_says_why_its_code_is_not_found(shop):
    shop.write({".gitignore": "/scratch/\n", "scratch/app/a.py": "def zebra(): ...\n"})
    with Palace.discover(shop.root / "scratch/app") as palace:
        [warning] = palace.search("zebra").warnings
        assert palace.routes().cut == (warning,)
        for question in (palace.symbol, palace.impact, palace.trace, palace.history):
            with pytest.raises(NotFoundError, match=r"Nothing is named 'zebra'.*Git ignores scratch/app/"):
                question("zebra")
    assert "Git ignores scratch/app/ (.gitignore:1: /scratch/)" in warning and "--root" in warning
    with Palace.open(shop.root / "scratch/app") as palace:
        assert palace.search("zebra").hits[0].path == "a.py"
    with Palace.discover(shop.root / "auth") as palace:
        assert palace.search("zebra").warnings == ()


@pytest.mark.needs("pty")
def test_the_workbench_exits_when_its_terminal_closes_without_a_signal(shop):
    import pty

    import psutil

    window, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    workbench = subprocess.Popen([*PALACE, "open", "token"], cwd=shop.root, start_new_session=True, **streams)
    os.close(terminal)
    try:
        screen = b""
        while b"tokens.py" not in screen:
            screen += os.read(window, 65536)
        helpers = psutil.Process(workbench.pid).children(recursive=True)
        os.close(window)
        workbench.wait(30)
        deadline = time.monotonic() + 30
        while running := [child for child in helpers if child.is_running() and child.status() != "zombie"]:
            assert time.monotonic() < deadline, running
            time.sleep(0.05)
    finally:
        workbench.kill()
