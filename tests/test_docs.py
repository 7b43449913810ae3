"""The manual covers the product, and its examples work."""

import dataclasses
import re
import shlex
from pathlib import Path

import pytest

import palace_core
from palace_core import jsonc
from palace_core.cli.main import main
from palace_core.cli.parser import build, subcommands
from palace_core.cli.table import COMMANDS
from palace_tui.main import WORKBENCH_COMMANDS

TOP = Path(__file__).parents[1]
PAGES = {path.name: path for path in (TOP / "README.md", *sorted(TOP.glob("docs/*.md")))}


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text_of(page))


def leaves(parser):
    children = subcommands(parser).values()
    return [leaf for child in children for leaf in leaves(child)] if children else [parser]


def table(section):
    """The rows under a heading of the API page, each as the names in its first two cells."""
    body = text_of("api.md").split(f"\n## {section}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:3] for line in body.splitlines() if line.startswith("| `")]
    return [[re.findall(r"`(\w+)`", cell) for cell in row] for row in rows]


def public(cls):
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    return {*fields, *(name for name in vars(cls) if not name.startswith("_"))}


def test_every_command_and_flag_is_documented():
    lines = text_of("commands.md").splitlines()
    for parser in leaves(build([*WORKBENCH_COMMANDS, *COMMANDS])):
        rows = [line for line in lines if f"`{parser.prog}" in line]
        assert rows, parser.prog
        rows += [line for line in lines if line.startswith("| `--") and parser.prog == "palace ask"]
        flags = set(re.findall(r"--[\w-]+", parser.format_usage())) - {"--root", "--json"}
        assert flags <= set(re.findall(r"--[\w-]+", " ".join(rows))), parser.prog


def test_the_public_api_is_exactly_what_is_documented():
    doors = ["Palace", "Learnings", "Sessions", "Corridors"]
    for door in doors:
        assert {name for names, _ in table(door) for name in names} == public(getattr(palace_core, door))
    for [record], fields in table("Records"):
        assert set(fields) == public(getattr(palace_core, record)), record
    listed = [names[0] for section in ("Functions", "Records", "Errors") for names, _ in table(section)]
    assert sorted([*doors, *listed]) == palace_core.__all__


@pytest.mark.parametrize("page", ["README.md", "commands.md", "rooms.md", "packs.md", "history.md"])
def test_the_command_examples_run(shop, monkeypatch, capsys, page):
    monkeypatch.chdir(shop.commit().root)
    shop.write({".mcp.json": {}}).git("switch", "-qc", "feature")
    if page == "packs.md":
        shop.write({".palace/playbooks/release.jsonc": {"steps": ["Tag it"]}})
    lines = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    examples = [words[1:] for words in lines if words[:1] == ["palace"]]
    assert examples
    for arguments in examples:
        assert main(arguments) == 0, (arguments, capsys.readouterr().err)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_examples_run(shop, monkeypatch, page):
    monkeypatch.chdir(shop.root)
    for block in blocks(page, "python"):
        exec(block, {"__name__": "palace_core.frameworks.example.rules"})
    assert page == "frameworks.md" or shop.open().recall("lock")


def test_the_curated_examples_pass_lint(shop):
    palace = shop.open()
    palace.init()
    examples = re.findall(r"(?ms)^`(\.palace/[^`]+)`.*?^```jsonc\n(.*?)^```", text_of("rooms.md"))
    shop.write(dict(examples))
    assert len(examples) == 3
    assert palace.lint() == ()
    shop.write({"tests/test_login_twice.py": "pass\n"})
    assert palace.why("tests/test_login_twice.py").room == "auth"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_json_examples_parse(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = PAGES[page].parent / (target or page)
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
    assert all(jsonc.parse(block, page) for block in blocks(page, "jsonc"))
