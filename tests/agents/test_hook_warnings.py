"""What the hook says of broken code, and of a prompt."""

import pytest

from palace_core.agents.hook.messages import requests_in
from palace_core.agents.hook.shell import only_looks
from tests.agents.test_hook import told

ROUTE = """from flask import Flask
from tax import levy

app = Flask(__name__)


@app.get("/api/pets/<int:number>")
def show_pet(number):
    return {"tax": levy(number, 2)}
"""
APPLICATION = {
    "requirements.txt": "flask\n",
    "tax.py": "def levy(amount, rate, rounded=False):\n    return amount * rate\n",
    "bill.py": "from tax import levy\n\n\ndef total(amount):\n    return levy(amount, 1, rounded=True)\n",
    "app.py": ROUTE,
    "other.py": "def levy():\n    return 0\n\n\ndef free():\n    return levy()\n",
    "web/pets.js": "export function load(id) {\n  return fetch(`/api/pets/${id}`);\n}\n",
    "tests/test_bill.py": "from bill import total\n\n\ndef test_total():\n    assert total(1)\n",
}


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr("palace_core.agents.hook.advice._WORKING", 100)


@pytest.fixture
def app(repo):
    repo.write(APPLICATION).commit("Start")
    repo.open().scan(graph=True)
    return repo


def edit(repo, path, old, new):
    repo.edit(path, old, new)
    return told(repo, tool="Edit", path=path)


def shell(repo, command):
    return told(repo, tool="Bash", tool_input={"command": command})


def prompt(repo, text, **fields):
    return told(repo, "UserPromptSubmit", prompt=text, **fields)


def test_a_rename_names_the_unmended_callers_and_the_tests_once(app):
    revision = app.open().revision()
    assert not edit(app, "tax.py", "amount * rate", "rate * amount")
    app.edit("app.py", "import levy", "import duty").edit("app.py", "levy(", "duty(")
    assert not edit(app, "bill.py", "from tax", "import os\nfrom tax")
    assert edit(app, "tax.py", "def levy", "def duty").split("\n") == [
        "Mind Palace: levy is gone from tax.py, but these lines still use it:",
        "- bill.py:6 (total) return levy(amount, 1, rounded=True)",
        "Tests to run: tests/test_bill.py",
    ]
    assert not edit(app, "tax.py", "rate * amount", "amount * rate") and not shell(app, "make")
    assert app.open().revision() == revision


def test_a_new_signature_names_only_the_calls_that_no_longer_fit(app):
    assert not edit(app, "tax.py", "rounded=False", "rounded: bool = False, floor=0")
    said = edit(app, "tax.py", "rounded:", "exact:")
    assert "is now `def levy(amount, rate, exact" in said and "bill.py:5" in said and "app.py" not in said
    assert "app.py:9" in edit(app, "tax.py", "rate, exact", "rate, year, exact")


@pytest.mark.parametrize(
    ("files", "harmless", "breaking"),
    [
        (
            {
                "Tax.php": "<?php\nclass Tax {\n    public function __construct($rate) {}\n}\n",
                "use.php": "<?php\n$tax = new Tax(1);\n",
            },
            ("$rate", "$rate, $year = 0"),
            ("$year = 0", "$year"),
        ),
        (
            {"tax.rb": "def levy(amount)\n  amount\nend\n", "use.rb": "def bill\n  levy(1)\nend\n"},
            ("(amount)", "(amount, year: 0, &block)"),
            ("year: 0", "year:"),
        ),
        (
            {
                "tax.ts": "export function levy(a: number) {}\n",
                "use.ts": "import { levy } from './tax';\nlevy(1);\n",
            },
            ("a: number", "a: number, b?: number"),
            ("export ", ""),
        ),
    ],
    ids=["php", "ruby", "typescript"],
)
def test_other_languages(repo, files, harmless, breaking):
    repo.write(files).open().scan()
    changed, user = files
    assert not edit(repo, changed, *harmless)
    assert f"- {user}:2" in edit(repo, changed, *breaking)


def test_moving_a_method_up_or_dropping_an_override_breaks_nothing(repo):
    save = "    def store(self):\n        super().store()\n\n"
    grow = "    def grow(self):\n        pass\n\n"
    pets = f"from orm import Model\n\nclass Base(Model):\n    pass\nclass Pet(Base):\n{save}{grow}    a = 0\n"
    repo.write({"pets.py": pets, "use.py": "from pets import Pet\n\nPet().store()\nPet().grow()\n"})
    repo.open().scan()
    assert not edit(repo, "pets.py", save, "")
    repo.edit("pets.py", grow, "")
    assert not edit(repo, "pets.py", "    pass\n", grow)
    assert "use.py:4" in edit(repo, "pets.py", grow, "    pass\n")


def test_a_changed_route_names_its_senders_unless_they_are_mended(app):
    said = edit(app, "app.py", "/api/pets", "/api/animals")
    assert "GET /api/pets/{number} is now GET /api/animals/{number}" in said and "web/pets.js:2" in said
    app.edit("app.py", "/api/animals", "/api/beasts").edit("web/pets.js", "/api/pets", "/api/beasts")
    assert "pets.js" not in told(app, tool="Edit", path="app.py", session_id="two")


def test_a_file_that_any_command_deleted_even_if_a_scan_came_between(app):
    told(app, "SessionStart")
    app.write({"tax.py": None})
    assert not shell(app, "ls | wc -l")
    app.open().scan()
    said = shell(app, "python cleanup.py")
    assert "tax.py is gone" in said and "bill.py:1" in said and "app.py:2" in said and "other.py" not in said


def test_without_an_index_nothing_is_said(repo):
    repo.write(APPLICATION).commit("Start")
    assert not edit(repo, "tax.py", "def levy", "def duty") and not prompt(repo, "GET /api/pets/7 fails")
    assert not repo.open().revision()


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git status && ls -la 2>&1 | head", True),
        ("cd src; rg -n x 2>/dev/null", True),
        ("echo x > a.py", False),
        ("sed -i s/a/b/ $(rg -l a)", False),
        ("find . -name a.py -delete", False),
        ("git mv a.py b.py", False),
    ],
)
def test_which_commands_change_nothing(command, expected):
    assert only_looks(command) == expected


def test_a_prompt_brings_its_handler_and_a_few_learnings_and_is_not_stored(app, home):
    palace = app.open()
    palace.learn("Numbers of pets start at one thousand", anchors=["app.py::show_pet"])
    palace.learn("Deploy only from the main branch")
    for number in range(5):
        palace.learn(f"Invoice totals are rounded to cents, by rule {number}", anchors=["bill.py::total"])
    assert not prompt(app, "Tidy the main README, then see https://example.org/about and /tmp/notes")
    said = prompt(app, "Zanzibar gets a 500 from http://localhost:5000/api/pets/7?full=1.")
    assert "GET /api/pets/{number} is handled by show_pet, app.py:" in said and "one thousand" in said
    assert not prompt(app, "<hook_context>Invoice totals are rounded to cents</hook_context>\n\nHello")
    assert not prompt(app, "Look at /api/pets/8 again")
    assert prompt(app, "Zanzibar says that invoice totals are rounded wrongly").count("\n- ") == 3
    stored = [file for folder in (app.root, home) for file in folder.rglob("*") if file.is_file()]
    assert not any(b"anzibar" in file.read_bytes() for file in stored)
    app.edit("app.py", "/api/pets", "/api/animals")
    assert "handled" not in prompt(app, "GET /api/pets/7", session_id="two")


def test_what_counts_as_a_request():
    text = "/review `POST /a/b`, and/or (https://x.org/c?d=1). See src/e.py or /f."
    assert requests_in(text) == ["POST /a/b", "https://x.org/c?d=1", "/f"]
