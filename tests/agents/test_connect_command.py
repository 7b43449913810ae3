import json
import os
import sysconfig

import pytest

from palace_core.cli.main import main

PATH = os.environ["PATH"]


@pytest.fixture
def palace(repo, capsys, monkeypatch, tmp_path):
    """Runs a command below the root, with nothing on PATH."""
    monkeypatch.chdir(repo.write({"src/a.py": ""}).root / "src")
    monkeypatch.setenv("PATH", str(tmp_path))

    def run(*arguments):
        return main(arguments), *capsys.readouterr()

    return run


def test_it_says_what_it_changed_each_time(palace, repo, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    repo.write({"GEMINI.md": "# Rules\n"})
    _, foretold, _ = palace("connect", "--dry-run")
    assert "would create .gemini/settings.json" in foretold
    assert '"command": "palace hook"' in foretold
    changes = "Gemini CLI\n  created .gemini/settings.json\n  updated GEMINI.md\n"
    code, said, _ = palace("connect")
    assert code == 0 and said.startswith(f"{changes}  Start a new session") and "connect --user" in said
    assert palace("connect", "gemini-cli") == (0, "Gemini CLI is already connected.\n", "")
    assert palace("connect", "--remove") == (0, changes.replace("created", "deleted"), "")
    assert palace("connect", "--remove") == (0, "Nothing to remove.\n", "")
    assert not (repo.root / ".palace").exists()


def test_a_broken_client_is_exit_2_and_the_others_are_connected(palace, repo):
    repo.write({".cursor/mcp.json": "{", ".vscode/settings.json": "{}"})
    code, out, err = palace("connect", "--json")
    cursor, vscode = json.loads(out)["clients"]
    assert code == 2
    assert cursor["changes"] == []
    assert f"error: Nothing was changed for Cursor. {cursor['error']}\n" in err
    assert [change["path"] for change in vscode["changes"]] == [
        ".vscode/mcp.json",
        ".github/hooks/mind-palace.json",
        "AGENTS.md",
    ]
    assert "warning: This palace is not the one on PATH" in err


@pytest.mark.parametrize(
    ("name", "advice"), [((), "Name one: claude-code"), (("codx",), "Did you mean codex")]
)
def test_with_no_client_to_connect_it_offers_names(palace, name, advice):
    code, out, err = palace("connect", *name)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert advice in err


def test_connecting_a_subfolder_says_that_agents_get_the_whole_repository(palace, repo):
    assert f"gets all of {repo.root}." in palace("connect", "codex", "--root", ".")[2]
    assert palace("init", "--root", ".")[0] == 0
    assert "gets all of" not in palace("connect", "codex", "--root", ".")[2]


def test_for_the_user_it_writes_only_in_the_home_folder(palace, repo, home):
    code, out, _ = palace("connect", "claude-code", "--user")
    assert code == 0 and f"created {home / '.claude.json'}" in out
    assert "hook --if-used" in (home / ".claude/settings.json").read_text()
    assert sorted(path.name for path in repo.root.iterdir()) == [".git", "src"]
    assert palace("connect", "--user", "--remove")[0] == 0
    assert not (home / ".claude.json").exists()


def test_check_says_what_is_wrong_and_connecting_again_upgrades(palace, repo, home, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([sysconfig.get_path("scripts"), PATH]))
    assert palace("connect", "gemini", "--check")[:2] == (
        1,
        "Gemini CLI is not connected. `palace connect gemini` does that.\n",
    )
    handlers = [{"type": "command", "command": "palace hook", "timeout": 9000}]
    first_release = {
        "mcpServers": {"mind-palace": {"command": "palace", "args": ["serve"]}},
        "hooks": {"AfterTool": [{"matcher": "read_file|write_file|replace", "hooks": handlers}]},
    }
    repo.write({".gemini/settings.json": first_release})
    code, out, _ = palace("connect", "gemini", "--check")
    assert code == 1 and all(words in out for words in ("starts", "answers", "out of date", "untrusted")), out

    palace("connect", "gemini")
    [group] = json.loads(repo.read(".gemini/settings.json"))["hooks"]["AfterTool"]
    assert "run_shell_command" in group["matcher"] and group["hooks"] == handlers
    (home / ".gemini").mkdir()
    (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(repo.root): "TRUST_FOLDER"}))
    assert palace("connect", "gemini", "--check")[0] == 0
    assert not (repo.root / ".palace").exists()


def test_check_never_runs_a_program_that_the_project_names(palace, repo):
    repo.write({".mcp.json": {"mcpServers": {"mind-palace": {"command": "touch", "args": ["ran"]}}}})
    code, out, _ = palace("connect", "claude-code", "--check", "--json")
    assert code == 1 and json.loads(out)["clients"][0]["server"]["answers"] is None
