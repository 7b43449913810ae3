"""The hook after a shell command."""

import json
import os
import subprocess
import sys

import pytest

from palace_core.agents.hook.answers import answer
from palace_core.agents.hook.events import parse, reply
from palace_core.agents.hook.shell import files_in
from tests.agents.scene import DRIFT, ON_CHARGE, ON_REFUND, set_scene
from tests.support import PALACE, settle


def event(shop, command, **more):
    fields = {"session_id": "one", "cwd": str(shop.root), "hook_event_name": "PostToolUse", "turn_id": "t"}
    return json.dumps({**fields, "tool_name": "Bash", "tool_input": {"command": command}, **more}).encode()


def after(shop, command, **more):
    return answer(parse(event(shop, command, **more)), None)


@pytest.mark.parametrize(
    ("command", "read", "edited"),
    [
        ("cat a.py 'b c.py' | head -5", ["a.py", "b c.py"], []),
        ("cd x && sed -n 1,9p a.py; (cd y; tail b.py); nl c.py", ["x/a.py", "x/y/b.py", "x/c.py"], []),
        ("bash -lc 'sed -i s/a/b/ a.py'", [], ["a.py"]),
        ("cat > a.py <<EOF\ncat b.py\nEOF\ngit show HEAD:c.py", ["c.py"], ["a.py"]),
        ("rg -l token a.py; ls b.py; echo cat c.py # cat d.py", [], []),
    ],
)
def test_the_files_of_a_command(command, read, edited):
    uses = [use for use in files_in(command, "")[0] if use.path.endswith(".py")]
    for expected, wanted in ((read, False), (edited, True)):
        assert [
            f"{use.folder}/{use.path}".replace(os.sep, "/").lstrip("/")
            for use in uses
            if use.edited == wanted
        ] == expected


def test_a_command_is_never_run_or_expanded(shop):
    set_scene(shop)
    assert after(shop, "cat $(touch ran) `touch ran` billing/*.py") == ""
    assert not (shop.root / "ran").exists()


def test_a_drift_is_told_once_however_the_file_was_changed(shop):
    set_scene(shop)
    assert after(shop, "make") == ""
    shop.edit("billing/refund.py", "-charge", "-2 * charge")
    said = after(shop, "make format")
    assert DRIFT in said and ON_REFUND in said and ON_CHARGE not in said
    assert after(shop, "make") == ""


def test_a_search_brings_learnings_only_if_it_matched_few_files(shop):
    set_scene(shop)
    many = "".join(f"{path}:1:x\n" for path in shop.SHOP)
    assert after(shop, "rg x", tool_response=many) == ""
    assert ON_CHARGE in after(shop, "rg -n cents", tool_response="billing/charge.py:1:cents\n")


def test_a_hundred_files_do_not_flood_the_agent(shop):
    files = {f"lib/m{number}.py": f"def f{number}(): pass\n" for number in range(100)}
    palace = shop.write(files).open()
    for number, path in enumerate(list(files)[:30]):
        palace.learn(f"Fact {number}", anchors=[path])
    said = after(shop, f"cat {' '.join(files)}")
    assert said.count("\n- ") == 6 and "lists more" in said and len(said) < 2000


def test_a_read_brings_the_lines_of_the_docs_that_name_the_file(shop):
    shop.write({"AGENTS.md": "# Rules\n\nNever round in `billing/charge.py`.\n"}).open().scan()
    assert "- AGENTS.md:3: Never round in" in after(shop, "cat billing/charge.py")
    assert after(shop, "cat billing/charge.py") == ""


def test_a_command_that_touches_nothing_known_opens_no_database(shop):
    set_scene(shop)
    for _ in range(3):
        settle()
        after(shop, "ls")
    command = [sys.executable, "-X", "importtime", *PALACE[1:], "hook"]
    done = subprocess.run(command, input=event(shop, "ls"), capture_output=True, cwd=shop.root)
    assert b"hook.watch" in done.stderr and b"apsw" not in done.stderr


def test_the_editors_events(shop):
    set_scene(shop)
    cursor = {"conversation_id": "c", "workspace_roots": [str(shop.root)], "hook_event_name": "postToolUse"}
    parsed = parse(
        json.dumps(
            {**cursor, "tool_name": "Shell", "tool_input": {"command": "cat billing/charge.py"}}
        ).encode()
    )
    assert ON_CHARGE in json.loads(reply(parsed, answer(parsed, None)))["additional_context"]

    shop.edit("billing/refund.py", "-charge", "-2 * charge")
    code = {"sessionId": "v", "cwd": str(shop.root), "hookEventName": "PostToolUse"}
    edit = {"tool_name": "replace_string_in_file", "tool_input": {"filePath": "billing/refund.py"}}
    assert DRIFT in answer(parse(json.dumps(code | edit).encode()), None)


def test_the_empty_git_folder_of_a_sandbox_is_no_repository(shop):
    set_scene(shop)
    (shop.root / "billing/.git").mkdir()
    assert ON_CHARGE in after(shop, "cat charge.py", cwd=str(shop.root / "billing"))
    assert not (shop.root / "billing/.palace").exists()
