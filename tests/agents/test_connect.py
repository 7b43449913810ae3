import codecs
import json
import os
import subprocess
import sys
import tomllib

import json5
import pytest

from palace_core.agents.connect import drafts, probes
from palace_core.agents.connect.checks import check
from palace_core.agents.connect.clients import CLIENTS, detect, named
from palace_core.agents.connect.connector import connect, disconnect
from palace_core.agents.connect.launcher import ON_PATH, find_launcher, hook_words, shell_command
from palace_core.errors import NotFoundError, StorageError
from tests.support import WINDOWS, write_program

ELSEWHERE = ("/opt/my tools/palace",)
SETTINGS = """{
    // The team's formatter.
    "hooks": {
        "PostToolUse": [
            {"matcher": "Edit", "hooks": [{"type": "command", "command": "lint && palace hook"}]} // last
        ]
    },
    "model": "any"
}
"""
CODEX = """# Mine.
model = "any"

[mcp_servers.other]
command = "other"  # keep

# About profiles.
[profiles.fast]
temperature = nan
"""
FOREIGN = {
    ".mcp.json": '{"mcpServers": {"other": {"command": "other"}}}',
    ".claude/settings.json": SETTINGS,
    ".codex/config.toml": CODEX,
    ".codex/hooks.json": '{\n\t"description": "mine"\n}',
    ".cursor/mcp.json": '{\n  "mcpServers": {\n    // none yet\n  }\n}\n',
    ".gemini/settings.json": '{\n  "theme": "dark",\n}\n',
    ".vscode/mcp.json": "// Servers.\n{}\n",
    "CLAUDE.md": "# Règles\n\nBe brief.\n",
    "AGENTS.md": "No newline\nat the end",
    "GEMINI.md": "Blank lines at the end\n\n\n",
}


def add(repo, *names, launcher=ON_PATH, **options):
    return connect(repo.root, [named(name) for name in names] or CLIENTS, launcher, **options)


def take(repo, *names, **options):
    return disconnect(repo.root, [named(name) for name in names] or CLIENTS, **options)


def errors(outcomes):
    return [outcome.error for outcome in outcomes if outcome.error]


def tree(repo):
    found = (path for path in repo.root.rglob("*") if ".git" not in path.parts)
    return {str(path.relative_to(repo.root)): path.is_file() and path.read_bytes() for path in found}


def test_each_client_gets_the_files_that_it_reads_and_loses_them_again(repo, home):
    assert not errors(add(repo))

    def read(name):
        return json.loads(repo.read(name))

    plain = {"mind-palace": {"command": "palace", "args": ["serve"]}}
    rooted = {"type": "stdio", "command": "palace", "args": ["serve", "--root", "${workspaceFolder}"]}
    assert read(".mcp.json") == {"mcpServers": plain}
    waiting = plain["mind-palace"] | {"required": True, "startup_timeout_sec": 30}
    assert tomllib.loads(repo.read(".codex/config.toml")) == {"mcp_servers": {"mind-palace": waiting}}
    assert read("opencode.json") == {
        "mcp": {"mind-palace": {"type": "local", "command": ["palace", "serve"]}}
    }
    handler = {"type": "command", "command": "palace hook", "timeout": 5}
    assert read(".cursor/hooks.json")["version"] == 1
    assert read(".cursor/hooks.json")["hooks"]["afterFileEdit"] == [handler]
    assert read(".github/hooks/mind-palace.json")["hooks"]["PostToolUse"] == [handler]
    assert read(".gemini/settings.json")["mcpServers"] == plain
    assert read(".cursor/mcp.json") == {"mcpServers": {"mind-palace": rooted}}
    assert read(".vscode/mcp.json") == {"servers": {"mind-palace": rooted}}
    for name, event, timeout in [
        (".claude/settings.json", "PostToolUse", 5),
        (".codex/hooks.json", "PostToolUse", 5),
        (".gemini/settings.json", "AfterTool", 5000),
    ]:
        hooks = read(name)["hooks"]
        assert hooks.keys() >= {"SessionStart", event, "SessionEnd"}
        assert hooks[event][0]["hooks"] == [{"type": "command", "command": "palace hook", "timeout": timeout}]
    for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
        assert repo.read(name).count("search_mind_palace") == 1
    assert not errors(take(repo))
    assert tree(repo) == {}
    assert os.listdir(home) == [".gitconfig"]


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n"),
        (b"", "utf-16-le", "\n"),
        (b"", "latin-1", "\n"),
    ],
)
def test_foreign_content_survives_connecting_twice_and_removing(repo, mark, encoding, newline):
    repo.write({name: mark + text.replace("\n", newline).encode(encoding) for name, text in FOREIGN.items()})
    (repo.root / ".mcp.json").chmod(0o600)
    before = tree(repo)
    assert not errors(add(repo))
    assert [outcome.changes for outcome in add(repo)] == [()] * len(CLIENTS)
    for name, original in FOREIGN.items():
        raw = (repo.root / name).read_bytes()
        text = raw.removeprefix(mark).decode(encoding)
        assert raw.startswith(mark)
        assert "palace" in text
        assert text.count("\n") == text.count(newline) or "\n" not in original
    settings = json5.loads((repo.root / ".claude/settings.json").read_bytes()[len(mark) :].decode(encoding))
    commands = [group["hooks"][0]["command"] for group in settings["hooks"]["PostToolUse"]]
    assert commands == ["lint && palace hook", "palace hook"]
    assert not errors(take(repo))
    assert tree(repo) == before
    assert (repo.root / ".mcp.json").stat().st_mode & 0o777 == (0o666 if WINDOWS else 0o600)


def test_a_blank_file_that_was_there_first_is_not_deleted(repo, home):
    repo.write({".mcp.json": '{"mcpServers": {}}', ".gemini/settings.json": "{\n}", "AGENTS.md": ""})
    before = tree(repo)
    add(repo)
    add(repo, launcher=ELSEWHERE)
    take(repo)
    assert tree(repo) == before
    assert not list((home / ".palace").glob("*/*"))


def test_what_the_user_added_later_outlives_the_removal(repo):
    add(repo, "codex")
    later = '\n[mcp_servers.mind-palace.env]\nA = "1"\n\n# About profiles.\n[profiles.fast]\nmodel = "any"\n'
    repo.write({".codex/config.toml": repo.read(".codex/config.toml") + later})
    repo.write({"AGENTS.md": "Above\n\n" + repo.read("AGENTS.md") + "\nBelow\n"})
    hooks = json.loads(repo.read(".codex/hooks.json"))
    hooks["hooks"]["SessionEnd"][0]["hooks"].append({"command": "bye"})
    repo.write({".codex/hooks.json": hooks})
    take(repo, "codex")
    assert repo.read(".codex/config.toml") == '# About profiles.\n[profiles.fast]\nmodel = "any"\n'
    assert repo.read("AGENTS.md") == "Above\n\nBelow\n"
    assert json.loads(repo.read(".codex/hooks.json")) == {
        "hooks": {"SessionEnd": [{"hooks": [{"command": "bye"}]}]}
    }


def test_a_new_command_replaces_the_old_and_keeps_the_users_tuning(repo):
    add(repo, "claude-code", "codex", launcher=("/usr/bin/python3", "-P", "-m", "palace_tui"))
    repo.edit(".mcp.json", '"command"', '"env": {"A": "1"}, "command"')
    repo.edit(".claude/settings.json", '"timeout": 5', '"timeout": 9')
    repo.edit(".codex/config.toml", "command", "enabled = true\ncommand")
    add(repo, "claude-code", "codex", launcher=ELSEWHERE)
    entry = {"command": ELSEWHERE[0], "args": ["serve"]}
    assert json.loads(repo.read(".mcp.json"))["mcpServers"]["mind-palace"] == entry | {"env": {"A": "1"}}
    assert tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["mind-palace"] == entry | {
        "required": True,
        "startup_timeout_sec": 30,
        "enabled": True,
    }
    assert json.loads(repo.read(".claude/settings.json"))["hooks"]["SessionStart"] == [
        {"hooks": [{"type": "command", "command": "'/opt/my tools/palace' hook", "timeout": 9}]}
    ]


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { other = { command = "x" } }\n',
        'mcp_servers.other.command = "x"\n',
        '[mcp_servers]\nother = { command = "x" }\n',
        '[mcp_servers]\nother.command = "x"\nmind-palace = { command = "old" }\n',
        '[mcp_servers]\nother.command = "x"\nmind-palace.command = "old"\n',
        '[mcp_servers."mind-palace"]\ncommand = "old"\n[a]\n[mcp_servers.other]\ncommand = "x"',
    ],
)
def test_every_way_of_writing_toml_tables(repo, text):
    repo.write({".codex/config.toml": text})
    assert not errors(add(repo, "codex"))
    assert tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["mind-palace"]["command"] == "palace"
    assert not errors(take(repo, "codex"))
    assert tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"] == {"other": {"command": "x"}}


@pytest.mark.parametrize(
    ("client", "name", "content", "cause"),
    [
        ("claude-code", ".claude/settings.json", '{\n"a": 1\n"b": 2}', "line 3"),
        (
            "claude-code",
            ".claude/settings.json",
            '{"hooks": {"SessionEnd": 1}}',
            "SessionEnd is not an array",
        ),
        ("claude-code", ".mcp.json", '{"mcpServers": []}', "mcpServers is not an object"),
        ("claude-code", ".mcp.json", "[]", "one object"),
        ("claude-code", "CLAUDE.md", "<!-- mind-palace:begin -->\nMy own words\n", "do not pair up"),
        ("claude-code", "CLAUDE.md/inner", "", "not a regular file"),
        ("claude-code", "CLAUDE.md", codecs.BOM_UTF16_LE + b"x", "not valid utf-16"),
        ("codex", ".codex/config.toml", "a = \n", "line 1"),
        ("codex", ".codex/config.toml", "mcp_servers = 1\n", "must be a table"),
        pytest.param("codex", ".codex/config.toml", "a = " + "[" * 5000, "too deeply", id="deep"),
        ("codex", ".codex", "", ".codex is a file, not a folder"),
    ],
)
def test_a_broken_file_stops_its_client_whole_and_no_other(repo, client, name, content, cause):
    before = tree(repo.write({name: content}))
    broken, working = add(repo, client, "gemini")
    assert broken.error.startswith(name.removesuffix("/inner"))
    assert cause in broken.error
    assert not working.error
    take(repo, "gemini")
    assert tree(repo) == before


def test_a_failed_write_puts_the_earlier_files_back(repo, monkeypatch):
    before = tree(repo.write({".mcp.json": FOREIGN[".mcp.json"]}))
    write = drafts.write_atomic

    def fill_the_disk(path, data):
        if path.name == "CLAUDE.md":
            raise StorageError("No space left on device.")
        write(path, data)

    monkeypatch.setattr(drafts, "write_atomic", fill_the_disk)
    assert errors(add(repo, "claude-code")) == ["No space left on device."]
    assert tree(repo) == before


@pytest.mark.parametrize(
    ("link", "target"), [("CLAUDE.md", "../out/x"), (".claude", "../out"), ("CLAUDE.md", ".git/config")]
)
def test_a_link_out_of_the_project_is_not_followed(repo, link, target):
    (repo.root.parent / "out").mkdir()
    (repo.root / link).symlink_to(target)
    before = tree(repo)
    assert "symlink" in add(repo, "claude-code")[0].error
    assert not errors(take(repo))
    assert tree(repo) == before
    assert not os.listdir(repo.root.parent / "out")


@pytest.mark.parametrize("linked", [True, False], ids=["linked", "imported"])
def test_shared_instructions_are_written_once_and_stay_for_the_last_reader(repo, linked):
    repo.write({"AGENTS.md": "# Rules\n"})
    if linked:
        (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    else:
        repo.write({"CLAUDE.md": "@AGENTS.md\n"})
    before = tree(repo)
    add(repo, "claude-code", "cursor")
    take(repo, "cursor")
    assert repo.read("AGENTS.md").count("## Mind Palace") == 1
    assert (repo.root / "CLAUDE.md").is_symlink() if linked else repo.read("CLAUDE.md") == "@AGENTS.md\n"
    take(repo, "claude-code")
    assert tree(repo) == before


@pytest.mark.parametrize("leaving", ["claude-code", "copilot", "vscode"])
def test_clients_that_share_a_file_come_and_go_separately(repo, leaving, monkeypatch):
    for probe in ("server_failure", "hook_failure"):
        monkeypatch.setattr(probes, probe, lambda *_: "")
    staying = sorted({"claude-code", "copilot", "vscode"} - {leaving})
    add(repo, *staying)
    before = tree(repo)
    assert [each.name for each in check(repo.root, CLIENTS) if each.registered] == staying
    add(repo, leaving)
    assert check(repo.root, [named(leaving)])[0].registered
    take(repo, leaving)
    assert tree(repo) == before


def test_copilot_is_given_the_list_of_servers_that_it_already_reads(repo):
    add(repo.write({".github/mcp.json": FOREIGN[".mcp.json"]}), "copilot")
    assert "mind-palace" in repo.read(".github/mcp.json") and not (repo.root / ".mcp.json").exists()


def test_the_users_own_settings_for_vs_code_name_no_folder():
    [outcome] = connect(None, [named("vscode")], ON_PATH, dry_run=True)
    assert '"serve"' in outcome.changes[0].diff and "workspaceFolder" not in outcome.changes[0].diff


def test_a_dry_run_foretells_the_real_one_and_writes_nothing(repo):
    repo.write({"AGENTS.md": "", ".mcp.json": FOREIGN[".mcp.json"]})
    for step in (add, take):
        before = tree(repo)
        foretold = step(repo, dry_run=True)
        assert tree(repo) == before
        assert step(repo) == foretold
        assert tree(repo) != before


def test_clients_are_detected_by_their_files_or_programs(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert detect(repo.root) == ()
    repo.write({".cursor/rules/a.mdc": ""})
    write_program(tmp_path / "codex", "")
    assert [client.name for client in detect(repo.root)] == ["codex", "cursor"]


def test_a_client_is_named_loosely():
    assert named("Claude Code") is named("claude")
    with pytest.raises(NotFoundError, match="Did you mean cursor"):
        named("curser")


def test_another_palace_on_the_path_is_not_taken_for_us(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    other = write_program(tmp_path / "palace", "")
    launcher = find_launcher()
    assert os.path.isabs(launcher[0])
    done = subprocess.run([*launcher, "--version"], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("palace ")
    monkeypatch.setattr(sys, "argv", [str(other)])
    assert find_launcher() == ON_PATH


def test_powershell_needs_an_ampersand_before_a_quoted_program():
    words = ("C:/Team's tools/palace.exe", "hook")
    line = shell_command(words, powershell=True)
    assert line == "& 'C:/Team''s tools/palace.exe' hook" and hook_words(line) == words
