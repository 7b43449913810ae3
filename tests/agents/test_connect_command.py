import json
import sysconfig

import pytest

from palace_core.cli.main import main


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
    assert palace("connect") == (0, changes + "  Start a new session.\n", "")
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
    assert [change["path"] for change in vscode["changes"]] == [".vscode/mcp.json", "AGENTS.md"]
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
