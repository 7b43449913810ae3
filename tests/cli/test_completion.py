"""The scripts, in the real shells."""

import os
import shlex
import shutil
import subprocess

import pytest

from palace_core.cli.main import main
from palace_tui.main import WORKBENCH_COMMANDS

# What is typed before Tab, and the one word that it completes to.
CASES = {
    "palace dashb": "dashboard",
    "palace ask token --expl": "--explain",
    "palace connect curs": "cursor",
    "palace connect --remove gem": "gemini",
    "palace learnings reti": "retire",
    "palace session list --act": "--active",
    "palace scan --root fo": "folder",
    "palace why not": "notes.txt",
}


def in_line_editor(command, setup):
    """Type each case and Tab on a terminal; Ctrl-A then turns the line into a command that logs it."""
    import pty

    keys = "".join(f"{typed}\t\x01echo >>log \n" for typed in CASES)
    terminal, shell_side = pty.openpty()
    with subprocess.Popen(
        command, stdin=shell_side, stdout=shell_side, stderr=shell_side, start_new_session=True
    ) as shell:
        try:
            os.write(terminal, f"{setup}\n{keys}exit\n".encode())
            shell.wait(60)
        finally:
            shell.kill()
            os.close(terminal)
            os.close(shell_side)
    with open("log") as log:
        return [line.split()[-1] for line in log]


def in_bash():
    return in_line_editor(["bash", "--norc", "-i"], "source _palace")


def in_zsh():
    return in_line_editor(
        ["zsh", "-f", "-i"], "bindkey -e; fpath=($PWD $fpath); autoload compinit; compinit -uD"
    )


def in_fish():
    script = "; ".join(["source _palace", *(f"complete -C {shlex.quote(typed)}" for typed in CASES)])
    done = subprocess.run(["fish", "--no-config", "-c", script], capture_output=True, text=True, check=True)
    return [line.partition("\t")[0] for line in done.stdout.splitlines()]


@pytest.mark.parametrize(("shell", "complete"), [("bash", in_bash), ("zsh", in_zsh), ("fish", in_fish)])
@pytest.mark.needs("pty")
def test_commands_flags_choices_and_paths_complete(shell, complete, tmp_path, monkeypatch, capsys):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "vt100")
    monkeypatch.setenv("PATH", f"{tmp_path / 'folder'}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "palace").touch(0o755)
    (tmp_path / "fox.txt").touch()
    (tmp_path / "notes.txt").touch()
    assert main(["completion", shell], WORKBENCH_COMMANDS) == 0
    (tmp_path / "_palace").write_text(capsys.readouterr().out, encoding="utf-8")
    assert [word.rstrip("/=") for word in complete()] == list(CASES.values())


def test_another_shell_is_refused_with_the_choices(capsys):
    assert main(["completion", "ksh"]) == 2
    assert "fish" in capsys.readouterr().err
